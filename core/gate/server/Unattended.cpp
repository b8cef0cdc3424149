#include "server/Unattended.h"

#include "server/Reviewing.h"
#include "session/Errors.h"

#include <fmt/core.h>

namespace countersign::server {
namespace {

class ErrandRecall {
public:
    ErrandRecall(std::weak_ptr<Errand> errand, os::Executor networkThread)
        : m_errand(std::move(errand))
        , m_networkThread(std::move(networkThread))
    {
    }
    ErrandRecall(const ErrandRecall&) = delete;
    ErrandRecall& operator=(const ErrandRecall&) = delete;

    ~ErrandRecall()
    {
        m_networkThread([weak = m_errand] {
            if (const auto errand = weak.lock()) {
                errand->cancel();
            }
        });
    }

private:
    std::weak_ptr<Errand> m_errand;
    os::Executor m_networkThread;
};

std::string whyNotRun(const Services& services, const Errand::Result& result)
{
    if (!result.error) {
        return "The text now only reads, which is not what was reviewed. It changed nothing.";
    }
    return fmt::format("Nothing ran: {} ({})", redactorOf(services)(result.error->message()), result.error->sqlState());
}

void runApproved(Services& services, const Errand::Message& message, const model::RequestId& id)
{
    const auto attend = [&services, id](const session::SubjectPointer& subject, queue::Waiter waiter) {
        return services.queue.attend(id, subject->request, std::move(waiter));
    };
    // A session that got the receipt has given the request its outcome, and a second one is ignored.
    const auto conclude = [&services, id](const Errand::Result& result) {
        services.queue.finish(id, {model::RequestState::Failed, whyNotRun(services, result)});
    };
    Errand::start(services, {.message = message, .enqueue = attend, .isForApproval = true, .done = conclude});
}

void reportOnceRecorded(Services& services, Errand::Result result, const std::function<void(Errand::Result)>& report)
{
    if (!result.request) {
        report(std::move(result));
        return;
    }
    services.queue.whenOpened(*result.request, [result, report](bool isRecorded) {
        report(isRecorded ? result : Errand::Result{.error = session::errors::unrecorded("its log has the cause")});
    });
}

} // namespace

std::shared_ptr<void> submitUnattended(Services& services, Errand::Message message,
                                       std::function<void(Errand::Result)> done)
{
    message.identity.settings.emplace_back("client_encoding", "UTF8");
    const queue::Dispatcher dispatch = [&services, kept = std::make_shared<const Errand::Message>(message)](
                                           const model::RequestId& id) { runApproved(services, *kept, id); };
    const auto submit = [&services, dispatch](const session::SubjectPointer& subject, const queue::Waiter& /*waiter*/) {
        return services.queue.submit(subject->request, lastingReviewer(services, subject), dispatch);
    };
    const auto conclude = [&services, report = std::move(done)](Errand::Result result) {
        reportOnceRecorded(services, std::move(result), report);
    };
    auto errand = Errand::start(services, {.message = std::move(message), .enqueue = submit, .done = conclude});
    return std::make_shared<ErrandRecall>(std::move(errand), services.networkThread);
}

} // namespace countersign::server
