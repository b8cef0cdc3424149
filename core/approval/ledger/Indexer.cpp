#include "ledger/Indexer.h"

#include "ledger/Describe.h"
#include "ledger/Replay.h"
#include "model/Encoding.h"

namespace countersign::ledger {

namespace {

constexpr std::size_t mostWaitingBytes = 4UL << 20U;

/// A signed document that cannot be read is searched as the text that it is.
void addDocument(const std::string& document, Words& words, const std::function<void()>& addDecoded)
{
    try {
        addDecoded();
    } catch (const model::FormatError&) {
        words.add(document);
    }
}

/// A comma would split the figure in `1,204 reads` into two words, and stored indexes hold it as one.
std::string indexedTitle(const model::HistoryLine& line)
{
    std::string title = line.title;
    if (line.kind == model::EntryKind::Read || line.kind == model::EntryKind::FailedLogin) {
        std::erase(title, ',');
    }
    return title;
}

} // namespace

Indexer::Indexer(const Database& index)
    : m_index(index)
{
}

void Indexer::add(Entry entry)
{
    if (const auto* request = requestOf(entry.event)) {
        const model::RequestId id = *request;
        addToRequest(id, std::move(entry));
    } else {
        addLine(describe(std::move(entry)));
    }
    if (m_waitingBytes > mostWaitingBytes) {
        flush();
    }
}

void Indexer::flush()
{
    Query remove(m_index, "INSERT INTO search (search, rowid, words) VALUES ('delete', ?, ?)");
    Query insert(m_index, "INSERT INTO search (rowid, words) VALUES (?, ?)");
    for (const auto& [sequence, words] : std::exchange(m_changes, {})) {
        if (!words.before.empty()) {
            remove.with(sequence, words.before).next();
        }
        insert.with(sequence, words.after).next();
    }
    Query remember(m_index, "INSERT OR IGNORE INTO search_names VALUES (?, ?)");
    for (const auto& [facet, name] : std::exchange(m_names, {})) {
        remember.with(std::string(facetName(facet)), name).next();
    }
    m_waitingBytes = 0;
}

void Indexer::addLine(const model::EntryDetail& detail)
{
    Words words;
    tagLine(detail.line, words);
    words.add(indexedTitle(detail.line));
    for (const auto& fact : detail.facts) {
        words.add(fact.value);
    }
    if (detail.access) {
        words.add(*detail.access);
    }
    words.add(detail.statements);
    words.add(detail.text);
    change(detail.line.sequence, {}, words.text());
}

void Indexer::addToRequest(const model::RequestId& id, Entry entry)
{
    auto open = takeOpen(id);
    std::string before;
    if (std::holds_alternative<RequestOpened>(entry.event)) {
        open = OpenRequest{entry.sequence};
    } else if (open) {
        before = open->row();
    } else {
        return;
    }
    open->words += wordsOfStep(entry).text();
    model::RequestRecord record{.summary = {.state = open->state}};
    advance(record, std::move(entry.event));
    open->state = record.summary.state;

    change(open->sequence, std::move(before), open->row());
    if (!record.outcome) {
        Query(m_index, "INSERT INTO search_open VALUES (?, ?, ?, ?)")
            .with(id, open->sequence, std::string(nameOf(open->state)), open->words)
            .next();
    }
}

std::optional<Indexer::OpenRequest> Indexer::takeOpen(const model::RequestId& id) const
{
    Query taken(m_index, "DELETE FROM search_open WHERE request = ? RETURNING sequence, state, words");
    std::optional<OpenRequest> open;
    for (taken.with(id); taken.next();) {
        const auto state = model::fromName<model::RequestState>(taken.bytes(1));
        open = {taken.integer(0), state.value_or(model::RequestState::Reviewing), taken.bytes(2)};
    }
    return open;
}

Words Indexer::wordsOfStep(const Entry& entry)
{
    Words words;
    if (const auto* opened = std::get_if<RequestOpened>(&entry.event)) {
        model::RequestRecord record;
        advance(record, entry.event);
        tagLine(lineOf(entry, record.summary), words);
        words.add(opened->request);
        words.add(opened->environment);
        words.add(opened->excerpt);
    } else if (const auto* reviewed = std::get_if<RequestReviewed>(&entry.event)) {
        words.tag(Facet::Verdict, nameOf(reviewed->verdict));
        addDocument(reviewed->document, words, [&] {
            const auto request = model::decodeRequest(reviewed->document);
            words.add(request.statements);
            words.add(request.agent.application);
            words.add(request.claims.reason);
            words.add(request.evidence.access);
        });
    } else if (const auto* decided = std::get_if<DecisionAccepted>(&entry.event)) {
        const auto& decision = decided->accepted.receipt.decision;
        tagName(Facet::Approver, decided->accepted.approver, words);
        addDocument(decision, words, [&] { words.add(model::decodeDecision(decision).reason); });
    } else if (const auto* closed = std::get_if<RequestClosed>(&entry.event)) {
        words.add(closed->outcome.detail);
    }
    return words;
}

void Indexer::tagLine(const model::HistoryLine& line, Words& words)
{
    words.tag(Facet::Line, "");
    words.tag(Facet::Kind, nameOf(line.kind));
    if (line.statementClass) {
        words.tag(Facet::Class, nameOf(*line.statementClass));
    }
    if (line.verdict) {
        words.tag(Facet::Verdict, nameOf(*line.verdict));
    }
    tagName(Facet::Target, line.target, words);
    if (line.kind == model::EntryKind::FailedLogin) {
        // Anyone can make up such a name, so it is not offered as a choice.
        words.tag(Facet::Agent, line.agent);
        words.add(line.agent);
    } else {
        tagName(Facet::Agent, line.agent, words);
    }
    for (const auto& approver : line.approvers) {
        tagName(Facet::Approver, approver, words);
    }
}

void Indexer::tagName(Facet facet, const std::string& name, Words& words)
{
    if (!name.empty()) {
        words.tag(facet, name);
        words.add(name);
        m_names.emplace(facet, name);
    }
}

void Indexer::change(std::int64_t sequence, std::string before, std::string after)
{
    m_waitingBytes += after.size();
    m_changes.try_emplace(sequence, Change{std::move(before)}).first->second.after = std::move(after);
}

} // namespace countersign::ledger
