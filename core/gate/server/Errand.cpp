#include "server/Errand.h"

#include "config/Lookups.h"
#include "session/Errors.h"

namespace countersign::server {

class Errand::Host final : public SessionHost {
public:
    Host(Errand& errand, const Upstream& upstream)
        : SessionHost(errand.m_services, errand.m_brief.message.identity, upstream, errand.executor())
        , m_errand(errand)
    {
        takeTerms();
    }

    void takeTerms()
    {
        reconfigure();
        m_errandTerms = SessionHost::terms();
        // What would pass by now must still keep to the limits that were signed.
        if (m_errand.m_brief.isForApproval) {
            m_errandTerms.standingRules.clear();
            if (m_errandTerms.mode == model::Mode::Write) {
                m_errandTerms.mode = model::Mode::Strict;
            }
        }
    }

    [[nodiscard]] const session::Terms& terms() const override { return m_errandTerms; }

    void leave(const model::RequestId& id) override
    {
        // Any other errand was never the request's client, and one that is may be running it now.
        if (m_errand.m_brief.isForApproval) {
            SessionHost::leave(id);
        }
    }

private:
    Queued enqueue(const session::SubjectPointer& subject, queue::Waiter waiter) override
    {
        auto queued = m_errand.m_brief.enqueue(subject, std::move(waiter));
        const auto* admission = std::get_if<queue::Admission>(&queued);
        if (admission != nullptr && !m_errand.m_brief.isForApproval) {
            m_errand.m_result.request = admission->id;
        }
        return queued;
    }

    Errand& m_errand;
    session::Terms m_errandTerms;
};

std::weak_ptr<Errand> Errand::start(Services& services, Brief brief)
{
    const auto errand = std::make_shared<Errand>(services, std::move(brief));
    services.errands.insert(errand);
    ++services.admitted;
    errand->executor()([self = errand.get()] { self->connect(); });
    return errand;
}

Errand::Errand(Services& services, Brief brief)
    : m_services(services)
    , m_brief(std::move(brief))
    , m_url(services.targets.at(m_brief.message.identity.database).url)
{
}

Errand::~Errand() = default;

void Errand::handle(const std::function<void()>& event)
{
    if (m_hasEnded) {
        return;
    }
    const auto alive = shared_from_this();
    try {
        event();
        if (!m_session) {
            return;
        }
        m_session->advance();
        readReplies();
        if (m_readiesToCome == 0 || m_result.request) {
            end();
        } else if (m_session->isOver()) {
            abort(session::errors::targetLost(false));
        } else {
            m_server->write(m_session->toServer());
            m_server->awaitBytes();
        }
    } catch (const std::exception& error) {
        abort(session::errors::gateFailed(error.what()));
    }
}

os::Executor Errand::executor()
{
    return [weak = weak_from_this(), post = m_services.networkThread](os::Job job) {
        post([weak, work = std::move(job)] {
            if (const auto self = weak.lock()) {
                self->handle(work);
            }
        });
    };
}

bool Errand::isAllowed() const
{
    const auto& identity = m_brief.message.identity;
    return config::mayReach(m_services.config, identity.user, identity.database) &&
           m_services.targets.at(identity.database).url == m_url;
}

void Errand::connect()
{
    const auto& target = m_services.targets.at(m_brief.message.identity.database);
    const auto place = target.connections->budget().tryTake(ConnectionBudget::Use::Errand);
    // Only other errands can be in its way, and they end by themselves.
    m_awaitsPlace = place == nullptr;
    if (m_awaitsPlace) {
        return;
    }
    const auto fail = [this, post = executor()](const std::string& cause) {
        post([this, cause] { abort(session::errors::targetUnreachable(cause)); });
    };
    const auto open = [this, fail, post = executor(), url = m_url, identity = m_brief.message.identity,
                       own = target.connections, place] {
        try {
            post([this, upstream = std::make_shared<Upstream>(url, identity, own->route(), place)] {
                startSession(upstream);
            });
        } catch (const std::exception& error) {
            fail(error.what());
        }
    };
    // Nobody is there to try again, so the text is not judged by a catalog that is missing or out of date.
    target.catalog->refresh([&workers = m_services.workers.connecting, open, fail](const session::Trouble& trouble) {
        trouble ? fail(*trouble) : workers.post(open);
    });
}

void Errand::startSession(const std::shared_ptr<Upstream>& upstream)
{
    m_upstream = upstream;
    m_server.emplace(m_services.poller, upstream->duplicateSocket(), [this](bool isReadable) {
        handle([this, isReadable] {
            if (isReadable) {
                readServer();
            }
        });
    });
    if (auto* tls = upstream->tls()) {
        m_server->useTls(tls);
    }
    m_host = std::make_unique<Host>(*this, *upstream);
    std::string query;
    wire::encode(query, wire::Query{m_brief.message.sql});
    m_session.emplace(*m_host, upstream->parameters(), m_brief.message.identity.settings).receiveFromClient(query);
}

void Errand::readServer()
{
    m_session->receiveFromServer(m_server->read());
    if (m_server->isClosed()) {
        m_session->loseTarget();
    }
}

void Errand::readReplies()
{
    auto& replies = m_session->toClient();
    std::string_view rest = replies;
    for (auto header = wire::peekHeader(rest); header && header->size <= rest.size(); header = wire::peekHeader(rest)) {
        if (header->type == wire::backend::readyForQuery) {
            --m_readiesToCome;
        } else if (header->type == wire::backend::errorResponse && !m_result.error) {
            m_result.error = wire::Diagnostic::decode({rest.substr(0, header->size)});
        }
        rest.remove_prefix(header->size);
    }
    replies.erase(0, replies.size() - rest.size());
}

void Errand::abort(const wire::Diagnostic& error)
{
    if (!m_result.error) {
        m_result.error = error;
    }
    end();
}

void Errand::end()
{
    if (std::exchange(m_hasEnded, true)) {
        return;
    }
    m_session.reset();
    m_server.reset();
    m_upstream.reset();
    m_services.errands.erase(shared_from_this());
    --m_services.admitted;
    m_brief.done(m_result);
}

void Errand::tick()
{
    if (m_awaitsPlace) {
        handle([this] { connect(); });
    }
}

void Errand::cancel()
{
    handle([this] {
        if (m_session && m_readiesToCome == 1) {
            m_session->cancel();
        } else {
            abort(session::errors::cancelled());
        }
    });
}

void Errand::reconfigure()
{
    handle([this] {
        if (!isAllowed()) {
            abort(session::errors::loginRevoked());
        } else if (m_host) {
            m_host->takeTerms();
        }
    });
}

void Errand::shutDown()
{
    handle([this] { abort(session::errors::shuttingDown()); });
}

} // namespace countersign::server
