#include "session/run/MigrationRun.h"

#include "os/Random.h"

#include <utility>

namespace countersign::session {
namespace {

using RunStage = model::RunStatus::Stage;

constexpr std::size_t runTokenBytes = 16;

} // namespace

MigrationRun::MigrationRun(const std::string& target, std::string command)
    : m_status{.rehearsalDatabase = target + ".rehearsal." + os::randomHex(runTokenBytes),
               .runDatabase = target + ".run." + os::randomHex(runTokenBytes)}
    , m_command(std::move(command))
{
}

model::RunStatus MigrationRun::status() const
{
    auto status = m_status;
    if (const auto outcome = m_approved ? m_approved->outcome() : std::nullopt) {
        status.stage = outcome->state == model::RequestState::Succeeded ? RunStage::Succeeded : RunStage::Failed;
        status.detail = outcome->detail;
    }
    return status;
}

RunScript MigrationRun::endRehearsal(Surroundings start)
{
    auto script = m_transcript->compose(std::move(start));
    for (const auto& part : script.parts()) {
        m_status.included += part.unit.writes();
    }
    m_status.leftOut = std::exchange(m_transcript, nullptr)->writes() - m_status.included;
    m_status.stage = script.parts().empty() ? RunStage::Succeeded : RunStage::Waiting;
    m_rehearsal.request_stop();
    return script;
}

void MigrationRun::approve(std::shared_ptr<ApprovedRun> approved)
{
    m_approved = std::move(approved);
    m_status.stage = RunStage::Approved;
}

void MigrationRun::fail(std::string why)
{
    m_transcript.reset();
    m_rehearsal.request_stop();
    if (m_approved) {
        m_approved->stop(std::move(why));
    } else if (!m_status.isOver()) {
        m_status.stage = RunStage::Failed;
        m_status.detail = std::move(why);
    }
}

} // namespace countersign::session
