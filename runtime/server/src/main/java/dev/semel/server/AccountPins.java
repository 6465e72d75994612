package dev.semel.server;

import dev.semel.ledger.Books;

/** Keeps the database's accounts in step with a configuration that is reloaded. */
final class AccountPins {
    private AccountPins() {}

    /** A reload that would hand an account to another provider or merchant is refused. */
    static Books follow(RoleContext setup, Books books) {
        setup.sources()
                .beforeChange(sources ->
                        books.database().run(sql -> books.accounts().pin(sql, Configuration.accountsOf(sources))));
        return books;
    }
}
