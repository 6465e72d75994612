package dev.semel.sheets;

/** A column under the name that the file gives it. One that the file lacks has only empty cells. */
public record Column(String name, int index) {
    public static final Column ABSENT = new Column("", -1);

    public boolean isPresent() {
        return index >= 0;
    }
}
