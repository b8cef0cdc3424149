#include "classify/Judge.h"
#include "sql/Options.h"
#include "sql/Scanner.h"
#include "sql/Words.h"

namespace countersign::classify {

using model::StatementClass;
using sql::Node;
using sql::Words;

namespace {

std::optional<bool> accessModeOf(Node options)
{
    const Node mode = sql::optionNamed(options, "transaction_read_only");
    return mode ? std::optional(mode["arg"].integer() != 0) : std::nullopt;
}

WallSetting settingOfDefault(bool isReadOnly)
{
    return isReadOnly ? WallSetting::SetDefaultOn : WallSetting::SetDefaultOff;
}

/// The keyword is reserved, so its first appearance is the one before the inner statement.
std::string textAfter(std::string_view text, std::string_view keyword)
{
    sql::Scanner scanner(text);
    for (auto token = scanner.next(); token; token = scanner.next()) {
        if (token->is(keyword)) {
            const auto first = scanner.next();
            return std::string(text.substr(first ? first->offset : text.size()));
        }
    }
    return {};
}

} // namespace

void Judge::judgeTransaction(Node tree)
{
    using Kind = TransactionControl::Kind;
    static const std::map<std::string_view, Kind> kinds{
        {"TRANS_STMT_BEGIN", Kind::Begin},
        {"TRANS_STMT_START", Kind::Begin},
        {"TRANS_STMT_COMMIT", Kind::Commit},
        {"TRANS_STMT_ROLLBACK", Kind::Rollback},
        {"TRANS_STMT_SAVEPOINT", Kind::Savepoint},
        {"TRANS_STMT_RELEASE", Kind::Release},
        {"TRANS_STMT_ROLLBACK_TO", Kind::RollbackTo},
    };
    const auto found = kinds.find(tree["kind"].text());
    if (found == kinds.end()) {
        m_result.runsAlone = tree["kind"].text() != "TRANS_STMT_PREPARE";
        report(StatementClass::Opaque, "takes part in a two-phase commit");
        return;
    }
    const Kind kind = found->second;
    m_result.control = {kind, std::string(tree["savepoint_name"].text()), tree["chain"].flag(),
                        accessModeOf(tree["options"])};
    m_aftermath.unwinds = kind == Kind::Commit || kind == Kind::Rollback || kind == Kind::RollbackTo;
}

void Judge::judgeSet(Node tree)
{
    const std::string name = sql::lowerCase(tree["name"].text());
    const std::string_view kind = tree["kind"].text();
    if (kind == "VAR_RESET_ALL") {
        m_result.wallSetting = WallSetting::ResetDefault;
        m_aftermath.movesSearchPath = true;
    } else if (kind == "VAR_SET_MULTI" ||
               Words("transaction_read_only transaction_isolation transaction_deferrable default_transaction_read_only")
                   .contains(name)) {
        judgeTransactionSetting(name, tree);
    } else if (kind == "VAR_SET_VALUE") {
        m_tracer.set(m_place, name, sql::valueText(tree["args"]));
    } else {
        // It returns to a value that the session started with or already has.
        m_tracer.findings().settings.insert(name);
    }
}

void Judge::judgeTransactionSetting(const std::string& name, Node tree)
{
    const std::string_view kind = tree["kind"].text();
    const bool isReset = kind == "VAR_RESET" || kind == "VAR_SET_DEFAULT";
    const bool isAccessMode = name.ends_with("read_only");
    std::optional<bool> isReadOnly = accessModeOf(tree["args"]);
    if (isAccessMode && !isReset) {
        isReadOnly = kind == "VAR_SET_VALUE" ? sql::parseBoolean(sql::valueText(tree["args"])) : std::nullopt;
        if (!isReadOnly) {
            m_tracer.set(m_place, name, std::nullopt);
            return;
        }
    }
    if (name == "default_transaction_read_only") {
        m_result.wallSetting = isReset ? WallSetting::ResetDefault : settingOfDefault(*isReadOnly);
    } else if (name == "session characteristics") {
        m_result.wallSetting = isReadOnly ? settingOfDefault(*isReadOnly) : WallSetting::None;
    } else {
        m_result.control = {.kind = TransactionControl::Kind::Configure,
                            .readOnly = isAccessMode && isReset ? false : isReadOnly};
    }
}

void Judge::judgeShow(Node tree)
{
    const std::string name = sql::lowerCase(tree["name"].text());
    m_tracer.readSetting(name, m_place);
    if (name == "transaction_read_only") {
        m_result.wallSetting = WallSetting::ShowTransaction;
    } else if (name == "default_transaction_read_only") {
        m_result.wallSetting = WallSetting::ShowDefault;
    }
}

void Judge::judgeDiscard(Node tree)
{
    const bool isAll = tree["target"].text() == "DISCARD_ALL";
    if (isAll || tree["target"].text() == "DISCARD_TEMP") {
        m_result.catalogChange = CatalogChange::Temporary;
        m_aftermath.movesNames = true;
    }
    if (isAll) {
        m_result.nameChange = NameChange{NameChange::Kind::DiscardAll};
        m_result.wallSetting = WallSetting::ResetDefault;
        m_result.runsAlone = true;
        m_aftermath.movesSearchPath = true;
    }
}

void Judge::judgePrepare(Node tree)
{
    Source source{textAfter(m_text, "as")};
    for (const Node type : tree["argtypes"]) {
        source.parameterTypes.push_back(parameterTypeOf(type));
    }
    Judge inner(m_context, m_unit, {source.parameterTypes}, true);
    const Classification described = inner.classify({source.sql, 0, tree["query"]});
    if (described.isUnsafeToDescribe) {
        report(StatementClass::Opaque, "prepares a statement whose literals can run code");
        m_tracer.adopt(inner.m_tracer.findings());
        m_tracer.findings().isUnsafeToDescribe = true;
    }
    if (inner.m_tracer.usedSearchPath()) {
        m_tracer.noteUnqualifiedName();
    }
    m_tracer.findings().hasUnknownNames = m_tracer.findings().hasUnknownNames || described.hasUnknownNames;
    m_result.usesCatalog = m_result.usesCatalog || described.usesCatalog;
    m_result.objects = described.objects;
    m_result.nameChange = NameChange{NameChange::Kind::Prepare, std::string(tree["name"].text()),
                                     std::make_shared<const Source>(std::move(source))};
}

/// Where the name could mean several types, the one that could do harm.
postgres::Oid Judge::parameterTypeOf(Node typeName)
{
    m_result.usesCatalog = true;
    m_tracer.noteUnqualifiedName();
    postgres::Oid chosen = 0;
    for (const catalog::Type* type : m_tracer.snapshot().types(nameOf(typeName["names"]), m_unit.searchPath)) {
        const postgres::Oid oid = typeName["arrayBounds"] ? type->arrayType : type->oid;
        chosen = chosen == 0 || !isHarmlessInput(oid, m_context) ? oid : chosen;
    }
    m_tracer.findings().hasUnknownNames = m_tracer.findings().hasUnknownNames || (chosen == 0 && m_unit.made.empty());
    return chosen;
}

void Judge::judgeExecute(Node tree)
{
    // Even EXPLAIN evaluates the arguments.
    References arguments;
    arguments.addNested(tree["params"]);
    resolve(arguments, m_tracer.start());

    const std::string name(tree["name"].text());
    m_usedMoreThanText = true;
    if (const auto source = m_context.preparedStatement ? m_context.preparedStatement(name) : nullptr) {
        judgeSource(source);
    } else {
        m_result.unknownPreparedStatement = name;
        report(StatementClass::Opaque, "executes " + shown(name) + ", which the gate has not seen prepared");
    }
}

void Judge::judgeDeclare(Node tree)
{
    constexpr std::int64_t withHold = 0x20;
    judgeQuery(tree["query"]);
    m_result.exportsSnapshot = false;
    const Source source{textAfter(m_text, "for"), {m_parameters.types.begin(), m_parameters.types.end()}};
    m_result.nameChange =
        NameChange{NameChange::Kind::Declare, std::string(tree["portalname"].text()),
                   std::make_shared<const Source>(source), (tree["options"].integer() & withHold) != 0};
}

void Judge::judgeFetch(Node tree)
{
    m_usedMoreThanText = true;
    if (const auto source = m_context.cursor ? m_context.cursor(std::string(tree["portalname"].text())) : nullptr) {
        // Its names were resolved under whatever search path there was then.
        m_place.searchPath = &anySchema;
        judgeSource(source);
    }
}

void Judge::judgeSource(const std::shared_ptr<const Source>& source)
{
    constexpr int longestChain = 8;
    if (++m_sourceDepth > longestChain) {
        report(StatementClass::Opaque, "executes a chain of prepared statements that is too long to follow");
        return;
    }
    m_result.resolved = source;
    const sql::Script* script = m_tracer.parse(source->sql, m_place);
    if (!script) {
        return;
    }
    m_place.wasPlannedEarlier = true;
    m_parameters = {source->parameterTypes};
    for (const postgres::Oid type : source->parameterTypes) {
        m_tracer.types().addValue(type);
        m_tracer.convert(type, m_tracer.start());
    }
    for (const sql::Statement& statement : script->statements()) {
        m_text = statement.text();
        judge(statement.tree());
    }
    m_parameters = {};
}

void Judge::judgeForget(Node tree)
{
    using Kind = NameChange::Kind;
    const bool isCursor = tree.is("ClosePortalStmt");
    const std::string name(tree[isCursor ? "portalname" : "name"].text());
    const Kind one = isCursor ? Kind::Close : Kind::Deallocate;
    const Kind all = isCursor ? Kind::CloseAll : Kind::DeallocateAll;
    m_result.nameChange = NameChange{name.empty() ? all : one, name};
}

void Judge::judgeLock(Node tree)
{
    // ACCESS SHARE is what a SELECT takes, and the next two are what locking and inserting rows take.
    constexpr std::int64_t accessShare = 1;
    constexpr std::int64_t rowExclusive = 3;
    const std::int64_t mode = tree["mode"].integer();
    nameObjects(tree);
    if (mode != accessShare) {
        report(mode <= rowExclusive ? StatementClass::Write : StatementClass::Schema,
               "takes a lock that can block other connections");
    }
}

} // namespace countersign::classify
