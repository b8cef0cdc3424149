#include "session/run/Transcript.h"

#include "session/Errors.h"
#include "session/run/RunErrors.h"

#include <utility>

namespace countersign::session {
namespace {

std::size_t bytesOf(const SentUnit& unit)
{
    std::size_t bytes = 0;
    for (const auto& statement : unit.statements) {
        bytes += sizeof(statement) + statement.sql.size();
        for (const auto& value : statement.values) {
            bytes += sizeof(value) + (value ? value->size() : 0);
        }
    }
    return bytes;
}

} // namespace

class Transcript::Recording final : public Warrant {
public:
    Recording(std::shared_ptr<Transcript> transcript, bool runsAlone)
        : m_transcript(std::move(transcript))
        , m_index(m_transcript->m_entries.size() - 1)
        , m_runsAlone(runsAlone)
    {
    }

    [[nodiscard]] std::string name() const override { return "the rehearsal"; }
    [[nodiscard]] bool runsAlone() const override { return m_runsAlone; }
    [[nodiscard]] bool hasPassword() const override { return false; }

    std::optional<review::Breach> before(postgres::Backend&, std::optional<std::size_t>) override { return {}; }
    std::optional<review::Breach> after(postgres::Backend&) override { return {}; }
    [[nodiscard]] std::vector<model::RowChange> rows() const override { return {}; }

    void noteFate(bool isCommitted) override { (isCommitted ? entry().hasCommitted : entry().hasLostWork) = true; }

    void finish(Host&, model::Outcome outcome, os::Job recorded) override
    {
        entry().hasLostWork = entry().hasLostWork || outcome.state != model::RequestState::Succeeded;
        --m_transcript->m_open;
        if (recorded) {
            recorded();
        }
    }

private:
    Entry& entry() { return m_transcript->m_entries[m_index]; }

    std::shared_ptr<Transcript> m_transcript;
    std::size_t m_index;
    bool m_runsAlone;
};

std::shared_ptr<Warrant> Transcript::record(SentUnit unit, bool runsAlone, const std::string& connection,
                                            const config::Limits& limits)
{
    if (m_open > 0 && connection != m_writer) {
        throw errors::Abort{errors::runWritesSideBySide()};
    }
    const auto bytes = m_bytes + bytesOf(unit);
    if (bytes > limits.pipelineBytes) {
        throw errors::Abort{errors::runTooLong(limits.pipelineBytes)};
    }
    m_bytes = bytes;
    m_writer = connection;
    m_entries.push_back({std::move(unit), m_open++ == 0});
    return std::make_shared<Recording>(shared_from_this(), runsAlone);
}

RunScript Transcript::compose(Surroundings start) const
{
    RunScript script(std::move(start));
    bool startsTransaction = false;
    for (const auto& entry : m_entries) {
        if (entry.hasCommitted && entry.hasLostWork) {
            throw errors::Abort{errors::runCommittedInPart()};
        }
        startsTransaction = startsTransaction || entry.startsTransaction;
        if (entry.hasCommitted && entry.unit.fitsInRequest) {
            script.add(entry.unit, std::exchange(startsTransaction, false));
        }
    }
    return script;
}

std::size_t Transcript::writes() const
{
    std::size_t count = 0;
    for (const auto& entry : m_entries) {
        count += entry.unit.writes();
    }
    return count;
}

} // namespace countersign::session
