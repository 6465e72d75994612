package dev.semel.providers.paypal;

import dev.semel.sheets.Column;
import dev.semel.sheets.Header;

/** The columns of the activity download and of the monthly statement, in English, German and Spanish. */
enum PayPalColumn {
    DATE("Date|Datum|Fecha"),
    TIME("Time|Uhrzeit|Hora"),
    ZONE("Time Zone|Zeitzone|Zona horaria"),
    TYPE("Type|Typ|Tipo|Description|Beschreibung|Descripción"),
    STATUS("Status|Estado"),
    CURRENCY("Currency|Währung|Divisa"),
    GROSS("Gross|Brutto|Bruto"),
    FEE("Fee|Gebühr|Entgelt|Comisión|Tarifa"),
    NET("Net|Netto|Neto"),
    TRANSACTION("Transaction ID|Transaktionscode|Id. de transacción"),
    PARENT("Reference Txn ID|Zugehöriger Transaktionscode|Id. de referencia de trans."),
    INVOICE("Invoice Number|Invoice ID|Rechnungsnummer|Id. de factura"),
    IMPACT("Balance Impact|Auswirkung auf Guthaben|Repercusiones en el saldo");

    private final String names;

    PayPalColumn(String names) {
        this.names = names;
    }

    String[] names() {
        return names.split("\\|", -1);
    }

    boolean isIn(Header header) {
        return header.has(names());
    }

    Column in(Header header) {
        return switch (this) {
            case TIME, ZONE, STATUS, INVOICE, IMPACT -> header.optional(names());
            case DATE, TYPE, CURRENCY, GROSS, FEE, NET, TRANSACTION, PARENT -> header.required(names());
        };
    }
}
