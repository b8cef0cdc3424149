#include "session/Batch.h"

#include "session/Errors.h"
#include "sql/Scanner.h"
#include "wire/SqlState.h"

namespace countersign::session {
namespace {

std::shared_ptr<const classify::Source> sourceOf(std::string_view text, std::vector<postgres::Oid> types = {})
{
    return std::make_shared<classify::Source>(classify::Source{std::string(text), std::move(types)});
}

StatementPointer statementOf(std::shared_ptr<const classify::Source> source, const sql::ParseResult& result,
                             std::size_t index = 0)
{
    auto statement = std::make_shared<Statement>(Statement{std::move(source)});
    const auto* script = std::get_if<sql::Script>(&result);
    statement->isUnreadable = script == nullptr;
    if (script != nullptr && index < script->statements().size()) {
        statement->script = *script;
        statement->parsed = script->statements()[index];
        statement->call = GateCall::recognise(*statement->parsed);
    }
    return statement;
}

wire::Diagnostic diagnosticOf(const sql::SyntaxError& error)
{
    auto diagnostic = wire::Diagnostic::error(wire::sqlstate::syntaxError, error.message);
    return error.position == 0 ? diagnostic
                               : diagnostic.set(wire::Diagnostic::Field::Position, std::to_string(error.position));
}

/// The statements of a text that cannot be parsed whole, so that a COMMIT among them is still seen for what it is.
std::vector<std::string_view> splitAtSemicolons(std::string_view text)
{
    std::vector<std::string_view> parts;
    const auto tokens = sql::scan(text);
    std::size_t first = 0;
    int parentheses = 0;
    bool isInBody = false;
    for (std::size_t index = 0; index <= tokens.size(); ++index) {
        if (index == tokens.size() || (tokens[index].is(";") && parentheses == 0 && !isInBody)) {
            if (index > first) {
                parts.push_back(text.substr(tokens[first].offset, tokens[index - 1].end() - tokens[first].offset));
            }
            first = index + 1;
            continue;
        }
        const auto& token = tokens[index];
        parentheses += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
        const auto isRoutineKeyword = [&](std::size_t at) {
            return at < index && (tokens[at].is("function") || tokens[at].is("procedure"));
        };
        const bool opensBody = parentheses == 0 && token.is("atomic") && tokens[first].is("create") &&
                               (isRoutineKeyword(first + 1) || isRoutineKeyword(first + 3)) &&
                               tokens[index - 1].is("begin");
        // A body ends at an END that starts a statement, where that of a CASE cannot stand.
        const bool closesBody =
            isInBody && token.is("end") && (tokens[index - 1].is(";") || tokens[index - 1].is("atomic"));
        isInBody = opensBody || (isInBody && !closesBody);
    }
    return parts;
}

class BatchReader {
public:
    explicit BatchReader(Batch& batch)
        : m_batch(batch)
    {
    }

    void read(wire::Frame frame)
    {
        m_batch.steps.push_back({kindOf(frame.type()), frame});
        const auto message = wire::decodeFrontend(frame);
        if (const auto* query = std::get_if<wire::Query>(&message)) {
            readQuery(*query);
        } else if (const auto* parse = std::get_if<wire::Parse>(&message)) {
            readParse(*parse);
        }
    }

private:
    static Step::Kind kindOf(char type)
    {
        switch (type) {
        case wire::frontend::parse:
            return Step::Kind::Parse;
        case wire::frontend::bind:
            return Step::Kind::Bind;
        case wire::frontend::describe:
            return Step::Kind::Describe;
        case wire::frontend::execute:
            return Step::Kind::Execute;
        case wire::frontend::close:
            return Step::Kind::Close;
        default:
            return Step::Kind::QueryPart;
        }
    }

    [[nodiscard]] std::string decode(std::string_view bytes) const
    {
        auto text = m_batch.encoding.toUtf8(bytes);
        if (!text) {
            throw errors::Abort{errors::invalidEncoding(m_batch.encoding.name())};
        }
        return std::move(*text);
    }

    sql::ParseResult parseOrDoubt(const std::string& text)
    {
        auto result = sql::parse(text);
        if (std::holds_alternative<sql::TooDeep>(result)) {
            throw errors::Abort{errors::nestedTooDeeply()};
        }
        if (const auto* error = std::get_if<sql::SyntaxError>(&result)) {
            m_batch.doubts.push_back({m_batch.steps.size() - 1, text, diagnosticOf(*error)});
        }
        return result;
    }

    void readParse(const wire::Parse& parse)
    {
        auto source = sourceOf(decode(parse.sql), parse.parameterTypes);
        const auto result = parseOrDoubt(source->sql);
        if (const auto* script = std::get_if<sql::Script>(&result); script && script->statements().size() > 1) {
            throw errors::Abort{wire::Diagnostic::error(wire::sqlstate::syntaxError,
                                                        "cannot insert multiple commands into a prepared statement")};
        }
        m_batch.steps.back().statement = statementOf(std::move(source), result);
    }

    void readQuery(const wire::Query& query)
    {
        const auto& text = m_batch.query = decode(query.sql);
        const auto result = parseOrDoubt(text);
        if (const auto* script = std::get_if<sql::Script>(&result)) {
            const auto& statements = script->statements();
            for (std::size_t index = 0; statements.size() > 1 && index < statements.size(); ++index) {
                addPart(statements[index].offset(), statementOf(sourceOf(statements[index].text()), result, index));
            }
        } else if (const auto parts = splitAtSemicolons(text); parts.size() > 1) {
            for (const auto part : parts) {
                addPart(static_cast<std::size_t>(part.data() - text.data()), readStatement(sourceOf(part)));
            }
        }
        if (!m_batch.steps.back().statement) {
            addPart(0, statementOf(sourceOf(text), result));
        }
    }

    void addPart(std::size_t offset, StatementPointer statement)
    {
        auto& steps = m_batch.steps;
        if (steps.back().statement) {
            steps.back().end = offset;
            steps.push_back({Step::Kind::QueryPart, steps.back().message, offset});
        }
        steps.back().end = m_batch.query.size();
        steps.back().statement = std::move(statement);
    }

    Batch& m_batch;
};

} // namespace

Batch::Batch(Unit received, Encoding clientEncoding)
    : unit(std::move(received))
    , encoding(std::move(clientEncoding))
{
}

void Batch::read()
{
    try {
        BatchReader reader(*this);
        for (std::string_view rest = unit.bytes; !rest.empty();) {
            const wire::Frame frame{rest.substr(0, wire::peekHeader(rest)->size)};
            rest.remove_prefix(frame.bytes.size());
            reader.read(frame);
        }
    } catch (const errors::Abort& abort) {
        failAt(steps.size() - 1, abort.error);
    } catch (const wire::ProtocolError& error) {
        failAt(steps.size() - 1, wire::Diagnostic::error(wire::sqlstate::protocolViolation, error.what()));
    }
}

void Batch::doubtParameters()
{
    std::set<std::string_view> seen;
    for (auto index = next; index < steps.size(); ++index) {
        const auto& step = steps[index];
        const bool isQuery = step.kind == Step::Kind::QueryPart && step.begin == 0;
        if (step.failure || (!isQuery && step.kind != Step::Kind::Parse)) {
            continue;
        }
        const auto& text = isQuery ? query : step.statement->source->sql;
        if (text.find('$') != std::string::npos && seen.insert(text).second) {
            doubts.push_back({index, text, errors::transactionAborted()});
        }
    }
}

void Batch::failAt(std::size_t step, wire::Diagnostic error)
{
    steps.resize(step + 1);
    steps.back().failure = std::make_shared<wire::Diagnostic>(std::move(error));
    std::erase_if(doubts, [step](const Doubt& doubt) { return doubt.step >= step; });
}

StatementPointer readStatement(std::shared_ptr<const classify::Source> source)
{
    auto result = sql::parse(source->sql);
    if (const auto* script = std::get_if<sql::Script>(&result); script && script->statements().size() != 1) {
        result = sql::SyntaxError{};
    }
    return statementOf(std::move(source), result);
}

} // namespace countersign::session
