package dev.semel.admin.change;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.semel.common.Json;
import dev.semel.web.access.Permission;
import java.util.Locale;
import java.util.stream.Stream;

/** Every change that can wait for a second person, with the permission that both people need. */
public enum ChangeKind {
    DECIDE_CASES(CaseDecision.class, Permission.DECIDE_CASES),
    REPLAY(LedgerRepairs.Replay.class, Permission.REPAIR),
    MEND(LedgerRepairs.MendJournal.class, Permission.REPAIR),
    IMPORT_PAYMENTS(FileImports.ImportPayments.class, Permission.KEEP_BOOKS),
    UNDO_PAYMENTS(FileImports.UndoPayments.class, Permission.KEEP_BOOKS),
    IMPORT_REPORTS(FileImports.ImportReports.class, Permission.KEEP_BOOKS),
    UNDO_REPORTS(FileImports.UndoReports.class, Permission.KEEP_BOOKS),
    IMPORT_STATEMENTS(FileImports.ImportStatements.class, Permission.KEEP_BOOKS),
    UNDO_STATEMENTS(BankChanges.UndoStatements.class, Permission.KEEP_BOOKS),
    MATCH_PAYOUT(BankChanges.MatchPayout.class, Permission.KEEP_BOOKS),
    UNMATCH_PAYOUT(BankChanges.UnmatchPayout.class, Permission.KEEP_BOOKS),
    SET_OPENING(BalanceChanges.SetOpening.class, Permission.KEEP_BOOKS),
    REMOVE_OPENING(BalanceChanges.RemoveOpening.class, Permission.KEEP_BOOKS),
    ASSIGN(BalanceChanges.AssignAmount.class, Permission.KEEP_BOOKS),
    CONFIRM_BALANCE(MonthChanges.ConfirmBalance.class, Permission.KEEP_BOOKS),
    CLOSE_MONTH(MonthChanges.CloseMonth.class, Permission.KEEP_BOOKS),
    REOPEN_MONTH(MonthChanges.ReopenMonth.class, Permission.KEEP_BOOKS),
    ERASE(CustomerErasure.class, Permission.ERASE);

    private final Class<? extends Change> type;
    private final Permission permission;

    ChangeKind(Class<? extends Change> type, Permission permission) {
        this.type = type;
        this.permission = permission;
    }

    public static ChangeKind of(Change change) {
        return Stream.of(values())
                .filter(kind -> kind.type.isInstance(change))
                .findFirst()
                .orElseThrow();
    }

    public Change read(String json) {
        return Json.read(json, type);
    }

    public Permission permission() {
        return permission;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
