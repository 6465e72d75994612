package dev.semel.sheets;

/** A reader of one kind of sheet. It has the header first, so that its fields can name their columns. */
public abstract class SheetReader {
    protected final Header header;

    protected SheetReader(Sheet sheet) {
        this.header = sheet.header();
    }
}
