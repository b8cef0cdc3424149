#include "access/draft/Translator.h"

#include "access/draft/Terms.h"
#include "sql/Quoting.h"

#include <fmt/core.h>

// Policies read tables that have policies, and helpers call helpers. m_entered bounds the depth.
// NOLINTBEGIN(misc-no-recursion)
namespace countersign::access::draft {
namespace {

/// `$1`, `name` or `qualifier.name`. Empty for anything else.
std::string referenceAt(const Query& query, std::size_t at)
{
    std::string name(query.tokens()[at].kind == sql::Token::Kind::Parameter ? query.tokens()[at].text : "");
    for (const std::string_view part : query.nodeAt(at)["fields"].names()) {
        name.append(name.empty() ? "" : ".").append(part);
    }
    return name;
}

bool isSpacedFromLast(const std::vector<sql::Token>& tokens, std::size_t at)
{
    return tokens[at - 1].end() != tokens[at].offset && !tokens[at - 1].is("(") && !tokens[at].is(")");
}

} // namespace

Translator::Translator(const Persona& persona, Source& source)
    : m_source(source)
    , m_session(persona, source)
{
}

std::string Translator::condition(const Relation& table, const Actor& actor, model::Operation operation, Clause clause)
{
    const Policies& policies = m_source.policies(table, actor.role);
    if (!policies) {
        return "true";
    }
    // A policy for writing may well read its own table.
    const bool isReading = operation == model::Operation::Select && m_entered.insert(table.oid + actor.role).second;
    std::vector<std::string> permissive;
    std::vector<std::string> required(1);
    for (const Policy& policy : *policies) {
        const auto& text = clause == Clause::Check && policy.checkClause ? policy.checkClause : policy.usingClause;
        if (text && policy.operation.value_or(operation) == operation) {
            const std::optional<Query> query = Query::ofExpression(*text);
            (policy.isPermissive ? permissive : required)
                .push_back(query ? render({*query, actor, {}, {}, table.name.name}, 1, query->tokens().size()) : *text);
        }
    }
    if (isReading) {
        m_entered.erase(table.oid + actor.role);
    }
    required.front() = anyOf(permissive);
    return withoutImpossible(m_session.simplified(allOf(required)));
}

std::optional<std::string> Translator::viewQuery(const Relation& view, const Actor& actor)
{
    const std::optional<Query> query = view.query ? Query::read(*view.query) : std::nullopt;
    if (!query || !m_entered.insert(view.oid + actor.role).second) {
        return std::nullopt;
    }
    const std::size_t earlier = m_differences;
    const std::string text = render({*query, actor.within(view), {}, {}}, 0, query->tokens().size());
    m_entered.erase(view.oid + actor.role);
    return m_differences == earlier ? std::nullopt : std::optional(m_session.simplified(text));
}

std::string Translator::render(const Context& context, std::size_t begin, std::size_t end)
{
    const std::vector<sql::Token>& tokens = context.query.tokens();
    std::string text;
    for (std::size_t at = begin; at < end;) {
        const Piece piece = pieceAt(context, at).value_or(Piece{std::string(tokens[at].text), at + 1});
        text += (at > begin && isSpacedFromLast(tokens, at) ? " " : "") + piece.text;
        at = piece.end;
    }
    return text;
}

std::optional<Translator::Piece> Translator::pieceAt(const Context& context, std::size_t at)
{
    const Query& query = context.query;
    const sql::Token& token = query.tokens()[at];
    const sql::Node node = query.nodeAt(at);
    if (token.is("only") && at + 1 < query.tokens().size() && query.nodeAt(at + 1).is("RangeVar")) {
        return relationAt(context, at + 1, "ONLY ");
    }
    if (node.is("RangeVar")) {
        return relationAt(context, at, "");
    }
    if (node.is("FuncCall")) {
        return callAt(context, at);
    }
    if (node.is("SQLValueFunction") && (token.is("current_user") || token.is("current_role") || token.is("user"))) {
        ++m_differences;
        return Piece{sql::quoteLiteral(context.actor.currentUser) + "::name", at + 1};
    }
    const auto argument = context.arguments.find(referenceAt(query, at));
    if (argument != context.arguments.end()) {
        return Piece{argument->second, query.endOfName(at)};
    }
    return std::nullopt;
}

std::optional<Translator::Piece> Translator::relationAt(const Context& context, std::size_t at, std::string_view only)
{
    const sql::Node node = context.query.nodeAt(at);
    const Relation* relation = relationOf(node, context.query, context.path, m_source);
    if (relation == nullptr) {
        return std::nullopt;
    }
    const std::string whole = std::string(only) + relation->name.sql();
    std::optional<std::string> narrowed = viewQuery(*relation, context.actor);
    if (m_entered.contains(relation->oid + context.actor.role)) {
        doubt(fmt::format("The policies of {} lead back to it.", relation->name.text()));
    } else if (const std::string seen = condition(*relation, context.actor, model::Operation::Select, Clause::Using);
               seen != "true") {
        ++m_differences;
        narrowed = fmt::format("SELECT * FROM {} WHERE {}", whole, seen);
    }
    const std::string alias = node["alias"] ? "" : " " + sql::quoteIdentifier(relation->name.name);
    return Piece{narrowed ? fmt::format("({}){}", *narrowed, alias) : whole, context.query.endOfName(at)};
}

std::optional<Translator::Piece> Translator::callAt(const Context& context, std::size_t at)
{
    const Query& query = context.query;
    const sql::Node call = query.nodeAt(at);
    const std::size_t opening = query.endOfName(at);
    const std::vector<std::size_t> delimiters = query.delimitersFrom(opening);
    if (delimiters.empty()) {
        return std::nullopt;
    }
    // Only a call can stand in FROM.
    const auto inPlace = [&](const std::string& value, bool isSet) {
        const bool needsCall = query.isInFrom(call) && !isSet;
        return Piece{needsCall ? "coalesce(" + value + ")" : value, delimiters.back() + 1};
    };
    if (const auto value = m_session.valueOf(call)) {
        ++m_differences;
        return inPlace(*value, false);
    }
    if (const auto input = inputReadBy(call)) {
        doubt(fmt::format("The policies read `{}`, which the persona does not state.", input->name));
    }
    const Function* function = functionOf(call, context.path, m_source);
    if (function == nullptr) {
        return std::nullopt;
    }
    const std::optional<Query> body = function->isPlain ? Query::ofBody(*function) : std::nullopt;
    const bool namesArguments =
        !function->parameterTypes.empty() && call["args"].at(function->parameterTypes.size() - 1).is("NamedArgExpr");
    if (!body || namesArguments || !m_entered.insert(function->name.sql()).second) {
        if (function->language != "c" && function->language != "internal") {
            doubt(fmt::format("This calls {}, so it trusts that function.", function->name.text()));
        }
        return Piece{function->name.sql(), opening};
    }
    std::vector<Argument> arguments;
    for (const sql::Node node : call["args"]) {
        const std::size_t index = arguments.size();
        const std::string text = render(context, delimiters.at(index) + 1, delimiters.at(index + 1));
        arguments.push_back(argumentOf(node, m_session.simplified(text), function->parameterTypes[index], context));
    }
    const std::string value = inlined(*function, *body, arguments, context.actor);
    m_entered.erase(function->name.sql());
    return inPlace(value, function->returnsSet);
}

Argument Translator::argumentOf(sql::Node node, const std::string& text, const std::string& type,
                                const Context& context)
{
    if (node.is("A_Const")) {
        return {fmt::format("({})::{}", text, type), true};
    }
    const std::vector<sql::Token> tokens = sql::scan(text);
    // The server gives a policy's column its table's name everywhere but at the top level.
    if (node.is("ColumnRef") && tokens.size() == 1 && !context.guardedTable.empty()) {
        return {sql::quoteIdentifier(context.guardedTable) + "." + text, true};
    }
    const bool isQualifiedColumn = tokens.size() == 3 && tokens[1].is(".") && !context.guardedTable.empty();
    return {text, isQualifiedColumn || text == ":me" || withoutCasts(node).is("A_Const")};
}

std::string Translator::inlined(const Function& function, const Query& body, const std::vector<Argument>& arguments,
                                const Actor& caller)
{
    const Binding binding(function, body, arguments, m_source);
    const Actor actor = function.definer ? Actor{*function.definer, *function.definer} : caller.calling();
    const Context context{body, actor, function.path, binding.replacements()};
    const bool isExpression = body.isExpression() && !function.returnsSet;
    std::string value = render(context, isExpression ? 1 : 0, body.tokens().size());
    if (function.returnsSet) {
        value = fmt::format("ARRAY({})", value);
    } else if (!isExpression) {
        value = body.tree()["limitCount"] ? fmt::format("(SELECT * FROM ({}) result LIMIT 1)", value)
                                          : fmt::format("({} LIMIT 1)", value);
    } else {
        value = fmt::format("({})", value);
    }
    value = binding.around(value);
    if (function.returnsSet) {
        return fmt::format("unnest({}::{}[])", value, function.resultType);
    }
    return function.resultType == "boolean" ? value : fmt::format("{}::{}", value, function.resultType);
}

} // namespace countersign::access::draft
// NOLINTEND(misc-no-recursion)
