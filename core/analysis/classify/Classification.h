#pragma once

#include "classify/RowEffect.h"
#include "model/StatementClass.h"
#include "postgres/Backend.h"

#include <memory>
#include <set>

namespace countersign::classify {

/// One statement's text, with the parameter types that were declared for it (0 where left open).
struct Source {
    std::string sql;
    std::vector<postgres::Oid> parameterTypes;
};

/// What a statement does to its transaction.
struct TransactionControl {
    enum class Kind {
        None,
        Begin,
        /// COMMIT and END. Two-phase commands are opaque, not control.
        Commit,
        Rollback,
        Savepoint,
        Release,
        RollbackTo,
        /// SET TRANSACTION, and SET or RESET of a transaction_* setting.
        Configure
    };

    Kind kind = Kind::None;
    std::string savepoint;
    bool chains = false;
    /// The access mode that Begin or Configure asks for, if it names one.
    std::optional<bool> readOnly;
};

/// What a statement does to the session's prepared statements and cursors.
struct NameChange {
    enum class Kind { Prepare, Deallocate, DeallocateAll, Declare, Close, CloseAll, DiscardAll };

    Kind kind = Kind::Prepare;
    std::string name;
    /// For Prepare and Declare: the inner statement.
    std::shared_ptr<const Source> source;
    /// For Declare: WITH HOLD.
    bool outlivesTransaction = false;
};

/// The statements that touch the two settings on which the read-only wall stands.
enum class WallSetting {
    None,
    ShowTransaction,
    ShowDefault,
    /// SET default_transaction_read_only or SET SESSION CHARACTERISTICS, by the value asked for.
    SetDefaultOn,
    SetDefaultOff,
    /// RESET of the default, RESET ALL and DISCARD ALL.
    ResetDefault
};

enum class CatalogChange {
    None,
    /// Only the session's own temporary objects.
    Temporary,
    /// Objects that others see. Anything opaque counts.
    Shared
};

struct Classification {
    /// The strictest of `classes`.
    model::StatementClass statementClass = model::StatementClass::Opaque;
    std::set<model::StatementClass> classes;
    /// Why it is more than a read, in plain words, the strictest reason first. Never holds a literal of the statement.
    std::vector<std::string> reasons;
    /// The objects that it names, schema-qualified, and quoted where SQL needs it.
    std::vector<std::string> objects;
    /// The statement behind an EXECUTE or FETCH.
    std::shared_ptr<const Source> resolved;

    /// Every change of rows that it can lead to.
    std::set<RowEffect> rowEffects;
    /// It is more than a read in some other way too. A trigger's notifications do not count, nor do row locks and
    /// nextval outside the statement's own text.
    bool hasOtherEffects = false;

    /// It reads a sensitive column or setting, which makes it `access` at the least.
    bool readsSecret = false;
    /// But for that, it would be a read.
    bool onlyReadsSecret = false;

    TransactionControl control;
    std::optional<NameChange> nameChange;
    WallSetting wallSetting = WallSetting::None;
    CatalogChange catalogChange = CatalogChange::None;
    /// The settings that it sets by a known name, in lower case, also through set_config or a function's body.
    std::vector<std::string> settings;
    /// EXECUTE of this name, which the session has not prepared.
    std::optional<std::string> unknownPreparedStatement;

    /// It cannot run inside a transaction block: VACUUM, CONCURRENTLY, DISCARD ALL, code that commits.
    bool runsAlone = false;
    /// It does nothing but call pg_export_snapshot, which fails inside a savepoint.
    bool exportsSnapshot = false;
    bool copiesFromClient = false;
    /// Even Parse may run harmful code: a literal can reach a harmful domain check inside an array or a row type.
    bool isUnsafeToDescribe = false;
    /// It reaches a function that passes as a read and yet does more than give a value: an advisory lock, a sleep,
    /// or code that only the operator's trust vouches for.
    bool hasSideEffects = false;
    /// It reaches a function that may give another value at each call, whatever the functions on the way declare.
    bool isVolatile = false;
    /// It reaches something by which it could tell one session or transaction from another: a setting of the server's,
    /// the process, the statistics, or the clock from within a function or view.
    bool dependsOnSession = false;
    bool readsClock = false;

    /// The catalog played a part.
    bool usesCatalog = false;
    /// The search path was not given, and knowing it could make the class milder.
    bool wantsSearchPath = false;
    /// It names something that the snapshot lacks and that no earlier statement of the unit could have made. The
    /// missing name adds nothing to the class, so the caller must classify again with a snapshot known to be current,
    /// and even then run the statement only behind the read-only wall or against a receipt.
    bool hasUnknownNames = false;
    /// The result depends on nothing but the text, its types and the snapshot, and leaves the classifier as it was.
    bool isReusable = false;

    /// Whether it is no more than a read, be it of a secret.
    [[nodiscard]] bool onlyReads() const { return statementClass == model::StatementClass::Read || onlyReadsSecret; }
};

} // namespace countersign::classify
