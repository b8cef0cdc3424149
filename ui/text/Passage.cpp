#include "ui/text/Passage.h"

#include "model/Names.h"
#include "report/DiffLines.h"
#include "report/Manner.h"
#include "report/MigrationRecord.h"
#include "report/Visible.h"
#include "report/Wording.h"
#include "ui/style/Wording.h"
#include "ui/text/SqlTokens.h"

#include <algorithm>

namespace countersign::ui {
namespace {

/// The rest of a statement is drawn plain: a bulk INSERT has millions of tokens.
constexpr std::size_t mostHighlightedTokens = 20'000;

Span spanOf(const SqlToken& token)
{
    // The dot stands for the tokens before this one, without which the end of their line would count as blank.
    const QString text = toQt(report::visibleBlock('.' + std::string(token.text))).sliced(1);
    switch (token.kind) {
    case TokenKind::Keyword:
        return {text, Tone::Neutral, Emphasis::Bold};
    case TokenKind::RiskyKeyword:
        return {text, Tone::Danger, Emphasis::Bold};
    case TokenKind::Literal:
    case TokenKind::Parameter:
        return {text, Tone::Neutral, Emphasis::Shaded};
    case TokenKind::Comment:
        return {text, Tone::Muted, Emphasis::Italic};
    case TokenKind::Plain:
        break;
    }
    return {text};
}

std::string_view withoutOuterLineBreaks(std::string_view sql)
{
    sql.remove_prefix(std::min(sql.find_first_not_of(" \n"), sql.size()));
    return sql.substr(0, sql.find_last_not_of(" \n") + 1);
}

void appendValues(Passages& passages, const std::vector<model::Value>& values)
{
    if (values.empty()) {
        return;
    }
    Passage passage{"values"};
    for (std::size_t index = 0; index < values.size(); ++index) {
        passage.spans.push_back({QString(index == 0 ? "$%1 = " : "   $%1 = ").arg(index + 1), Tone::Muted});
        passage.spans.push_back({toQt(report::valueText(values[index])), Tone::Neutral, Emphasis::Shaded});
    }
    passages.push_back(std::move(passage));
}

QString visibleList(const std::vector<std::string>& items, const QString& separator)
{
    QStringList texts;
    for (const std::string& item : items) {
        texts << visibleText(item);
    }
    return texts.join(separator);
}

Passage whyPassage(const model::Statement& statement)
{
    const model::StatementClass statementClass = statement.statementClass;
    Passage passage{"class", Passage::Face::Prose, {{toQt(model::nameOf(statementClass)), toneOf(statementClass)}}};
    if (!statement.reasons.empty()) {
        passage.spans.push_back({": "});
        std::ranges::copy(proseSpans(visibleList(statement.reasons, "; ")), std::back_inserter(passage.spans));
    }
    return passage;
}

Passage objectsPassage(const model::Statement& statement)
{
    return {"objects", Passage::Face::Prose, {{visibleList(statement.objects, ", ")}}};
}

/// The reasons and the objects on one line.
Passage briefPassage(const model::Statement& statement)
{
    const QString text = dotted({visibleList(statement.reasons, "; "), visibleList(statement.objects, ", ")});
    return {"why", Passage::Face::Prose, proseSpans(text, Tone::Muted)};
}

Passage numbered(Passage passage, std::size_t place, model::StatementClass statementClass)
{
    passage.label = QString::number(place + 1);
    passage.badge = Span{toQt(model::nameOf(statementClass)), toneOf(statementClass)};
    passage.startsSection = true;
    return passage;
}

void appendWhatRuns(Passages& passages, const model::Statement& statement)
{
    if (!statement.resolvedSql.empty()) {
        passages.push_back(sqlPassage("runs", statement.resolvedSql, false));
    }
    appendValues(passages, statement.parameters);
    if (statement.isBookkeeping) {
        passages.push_back({"note", Passage::Face::Prose, {{toQt(report::bookkeepingNote), Tone::Caution}}});
    }
}

Passages soleStatementPassages(const model::Statement& statement)
{
    Passages passages{sqlPassage("SQL", statement.sql, true)};
    appendWhatRuns(passages, statement);
    if (!statement.objects.empty()) {
        passages.push_back(objectsPassage(statement));
    }
    passages.push_back(whyPassage(statement));
    return passages;
}

Passage diffPassage(const report::DiffLine& line)
{
    const QString text = toQt(line.text);
    switch (line.kind) {
    case report::DiffLine::Kind::Title:
        return {.face = Passage::Face::Prose, .spans = {{text, Tone::Muted}}, .startsSection = true};
    case report::DiffLine::Kind::Removed:
        return {.spans = {{text, Tone::Danger}}, .wash = Tone::Danger};
    case report::DiffLine::Kind::Added:
        // Bold as well as green, for those who cannot tell it from red.
        return {.spans = {{text, Tone::Good, Emphasis::Bold}}, .wash = Tone::Good};
    case report::DiffLine::Kind::Context:
        break;
    }
    return {.spans = {{text}}};
}

} // namespace

std::vector<Span> proseSpans(const QString& text, Tone ink)
{
    const QStringList parts = text.split('`');
    // A backtick without its partner belongs to a name, and must stay in sight.
    if (parts.size() % 2 == 0 || text.contains("``")) {
        return {{text, ink}};
    }
    std::vector<Span> spans;
    for (const QString& part : parts) {
        spans.push_back({part, ink, spans.size() % 2 == 0 ? Emphasis::None : Emphasis::Code});
    }
    return spans;
}

QString textOf(const Passage& passage)
{
    QString text;
    for (const Span& span : passage.spans) {
        text += span.text;
    }
    return text;
}

Passage sqlPassage(const QString& label, std::string_view sql, bool startsSection)
{
    Passage passage{label, Passage::Face::Code, {}, startsSection};
    std::string_view rest = withoutOuterLineBreaks(sql);
    for (const SqlToken& token : splitSql(rest)) {
        if (passage.spans.size() == mostHighlightedTokens) {
            passage.spans.push_back(spanOf({TokenKind::Plain, rest}));
            break;
        }
        passage.spans.push_back(spanOf(token));
        rest.remove_prefix(token.text.size());
    }
    return passage;
}

Passages statementPassages(const std::vector<model::Statement>& statements)
{
    if (statements.size() == 1) {
        return soleStatementPassages(statements.front());
    }
    Passages passages;
    for (std::size_t place = 0; place < statements.size(); ++place) {
        const model::Statement& statement = statements[place];
        const bool isGrave = statement.statementClass >= model::StatementClass::Opaque;
        const auto record = report::migrationRecordAt(statements, place);
        const std::string& sql = record ? record->sql : statement.sql;
        passages.push_back(numbered(sqlPassage({}, sql, true), place, statement.statementClass));
        passages.back().mustBeSeen = isGrave;
        if (record) {
            passages.push_back({"note", Passage::Face::Prose, {{toQt(record->note), Tone::Muted}}});
        }
        appendWhatRuns(passages, statement);
        if (isGrave) {
            passages.push_back(briefPassage(statement));
        }
    }
    return passages;
}

Passages reasonPassages(const std::vector<model::Statement>& statements)
{
    constexpr std::size_t longestExcerpt = 80;
    Passages passages;
    for (std::size_t place = 0; place < statements.size(); ++place) {
        const model::Statement& statement = statements[place];
        const Span excerpt{toQt(report::visibleExcerpt(statement.sql, longestExcerpt))};
        passages.push_back(numbered({.spans = {excerpt}}, place, statement.statementClass));
        if (!statement.objects.empty() || !statement.reasons.empty()) {
            passages.push_back(briefPassage(statement));
        }
    }
    return passages;
}

Passages transactionPassages(const model::OpenTransaction& transaction)
{
    Passages passages;
    for (const model::EarlierStatement& statement : transaction.statements) {
        passages.push_back(sqlPassage("ran", statement.sql, true));
        appendValues(passages, statement.parameters);
        passages.push_back({"result", Passage::Face::Prose, {{visibleText(statement.result)}}});
    }
    if (transaction.omitted > 0) {
        const QString more = toQt(report::quantity(static_cast<std::int64_t>(transaction.omitted), "more write"));
        passages.push_back({"and", Passage::Face::Prose, {{more + ", not listed", Tone::Caution}}, true});
    }
    return passages;
}

Passages diffPassages(std::string_view unifiedDiff)
{
    Passages passages;
    std::ranges::transform(report::diffLines(unifiedDiff), std::back_inserter(passages), diffPassage);
    return passages;
}

} // namespace countersign::ui
