#include "mcp/Server.h"

#include "mcp/Definitions.h"
#include "mcp/Revision.h"
#include "mcp/Toolbox.h"
#include "mcp/Transport.h"
#include "model/Text.h"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <list>

namespace countersign::mcp {
namespace {

constexpr std::size_t mostCallsAtOnce = 32;
constexpr std::size_t longestNameEchoed = 100;
constexpr std::chrono::seconds graceAtEndOfInput{10};
constexpr std::chrono::milliseconds definitionsLifetime = std::chrono::hours(1);

/// The responses that one line is owed. They are sent when its last holder lets go, since a batch has one answer.
class Replies {
public:
    Replies(Transport& transport, bool isBatch)
        : m_transport(transport)
        , m_isBatch(isBatch)
    {
    }
    Replies(const Replies&) = delete;
    Replies& operator=(const Replies&) = delete;

    ~Replies()
    {
        if (!m_responses.empty()) {
            m_transport.send(m_isBatch ? m_responses : m_responses.front());
        }
    }

    void add(Json response)
    {
        const std::scoped_lock lock(m_mutex);
        m_responses.push_back(std::move(response));
    }

private:
    Transport& m_transport;
    bool m_isBatch;
    std::mutex m_mutex;
    Json m_responses = Json::array();
};

class Server {
public:
    Server(const Options& options, std::istream& input, std::ostream& output)
        : m_options(options)
        , m_transport(input, output)
        , m_toolbox(options)
    {
    }
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// Calls that wait for a person answer at once, and the others get a little time to finish.
    ~Server()
    {
        m_hurry.request_stop();
        const auto deadline = std::chrono::steady_clock::now() + graceAtEndOfInput;
        for (const RunningCall& call : m_calls) {
            call.end.wait_until(deadline);
        }
        m_leave.request_stop();
    }

    void run()
    {
        while (true) {
            try {
                const auto line = m_transport.receive();
                if (!line) {
                    return;
                }
                handleLine(*line);
            } catch (const RpcError& error) {
                m_transport.send(refusal(error, {}));
            }
        }
    }

private:
    struct RunningCall {
        Json id;
        std::stop_source cancel;
        std::future<void> end;
    };

    void handleLine(const Json& line)
    {
        if (!line.is_array()) {
            handle(line, std::make_shared<Replies>(m_transport, false));
            return;
        }
        if (!m_negotiated || !m_negotiated->hasBatches || line.empty() || line.size() > mostCallsAtOnce) {
            throw RpcError(
                RpcCode::InvalidRequest,
                fmt::format("a batch needs protocol version 2025-03-26, and 1 to {} messages", mostCallsAtOnce));
        }
        const auto replies = std::make_shared<Replies>(m_transport, true);
        for (const Json& json : line) {
            handle(json, replies);
        }
    }

    void handle(const Json& json, const std::shared_ptr<Replies>& replies)
    {
        try {
            const auto message = decodeMessage(json);
            if (message && message->id.is_null()) {
                hear(*message);
            } else if (message) {
                answer(*message, replies);
            }
        } catch (const RpcError& error) {
            replies->add(refusal(error, idOf(json)));
        } catch (const std::exception& error) {
            replies->add(refusal(RpcError(RpcCode::InternalError, error.what()), idOf(json)));
        }
    }

    [[nodiscard]] Json refusal(const RpcError& error, const Json& id) const
    {
        Json json = error.responseTo(id);
        if (id.is_null() && m_latest.omitsUnknownId) {
            json.erase("id");
        }
        return json;
    }

    void hear(const Message& message)
    {
        for (RunningCall& call : m_calls) {
            if (message.method == "notifications/cancelled" && call.id == memberOf(message.params, "requestId")) {
                call.cancel.request_stop();
            }
        }
    }

    void answer(const Message& request, const std::shared_ptr<Replies>& replies)
    {
        if (request.method == "initialize") {
            m_latest = m_negotiated.emplace(negotiate(request.params));
            replies->add(
                response(request.id, introduction({{"protocolVersion", m_latest.name}, {"serverInfo", identity()}})));
            return;
        }
        const auto named = revisionNamedBy(request.params);
        if (!named && !m_negotiated && request.method != "ping") {
            throw RpcError(RpcCode::InvalidParams,
                           "send initialize first, or name io.modelcontextprotocol/protocolVersion in _meta");
        }
        m_latest = named.value_or(m_negotiated.value_or(Revision{}));
        if (request.method == "tools/call") {
            startCall(request, m_latest, replies);
        } else {
            replies->add(response(request.id, completed(resultOf(request, m_latest), m_latest)));
        }
    }

    static Json resultOf(const Message& request, const Revision& revision)
    {
        if (request.method == "ping") {
            return Json::object();
        }
        if (request.method == "server/discover" && revision.isStateless) {
            return cacheable(introduction({{"supportedVersions", revisionNames()}}));
        }
        if (request.method != "tools/list") {
            throw RpcError(RpcCode::MethodNotFound,
                           "there is no method " + model::abbreviate(request.method, longestNameEchoed));
        }
        if (!memberOf(request.params, "cursor").is_null()) {
            throw RpcError(RpcCode::InvalidParams, "the list has one page, so no cursor is valid");
        }
        Json list = {{"tools", toolDefinitions()}};
        return revision.isStateless ? cacheable(std::move(list)) : list;
    }

    void startCall(const Message& request, Revision revision, std::shared_ptr<Replies> replies)
    {
        const Json& name = memberOf(request.params, "name");
        const Json& arguments = memberOf(request.params, "arguments");
        if (!name.is_string() || !(arguments.is_object() || arguments.is_null())) {
            throw RpcError(RpcCode::InvalidParams, "a call has a string for its name, and an object for its arguments");
        }
        const std::string tool = name.get<std::string>();
        if (!isTool(tool)) {
            throw RpcError(RpcCode::InvalidParams, "there is no tool " + model::abbreviate(tool, longestNameEchoed));
        }
        m_calls.remove_if([](const RunningCall& call) {
            return call.end.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        if (m_calls.size() >= mostCallsAtOnce) {
            throw RpcError(RpcCode::InternalError,
                           fmt::format("{} calls are under way already; wait for one to end", mostCallsAtOnce));
        }

        std::stop_source cancel;
        Call call(m_options.wait, reporterFor(request, cancel.get_token()), {cancel.get_token(), m_leave.get_token()},
                  m_hurry.get_token());
        auto work = [this, tool, arguments, id = request.id, revision, call, replies = std::move(replies)]() mutable {
            const auto owed = std::move(replies);
            const ToolResult result = m_toolbox.run(tool, arguments, call);
            if (!call.interrupts().cancel.stop_requested()) {
                const Json text = {{"type", "text"}, {"text", serialize(result.value)}};
                owed->add(
                    response(id, completed({{"content", Json::array({text})}, {"isError", result.isError}}, revision)));
            }
        };
        m_calls.push_back({request.id, cancel, std::async(std::launch::async, std::move(work))});
    }

    Call::Reporter reporterFor(const Message& request, const std::stop_token& cancel)
    {
        const Json& token = memberOf(memberOf(request.params, "_meta"), "progressToken");
        if (!token.is_string() && !token.is_number()) {
            return {};
        }
        return [this, token, cancel, count = 0](const std::string& progress) mutable {
            if (!cancel.stop_requested()) {
                m_transport.send(
                    notification("notifications/progress",
                                 {{"progressToken", token}, {"progress", ++count}, {"message", progress}}));
            }
        };
    }

    [[nodiscard]] Json identity() const
    {
        return {{"name", "countersign"}, {"title", "Countersign"}, {"version", m_options.version}};
    }

    static Json introduction(Json result)
    {
        result["capabilities"]["tools"] = Json::object();
        result["instructions"] = instructions();
        return result;
    }

    static Json cacheable(Json result)
    {
        result["ttlMs"] = definitionsLifetime.count();
        result["cacheScope"] = "public";
        return result;
    }

    [[nodiscard]] Json completed(Json result, const Revision& revision) const
    {
        if (revision.isStateless) {
            result["resultType"] = "complete";
            result["_meta"]["io.modelcontextprotocol/serverInfo"] = identity();
        }
        return result;
    }

    Options m_options;
    Transport m_transport;
    Toolbox m_toolbox;
    std::optional<Revision> m_negotiated;
    /// Of the last request, and so the best guess for a message that cannot be read.
    Revision m_latest;
    std::stop_source m_hurry;
    std::stop_source m_leave;
    /// Last, so that their threads end before anything that they use.
    std::list<RunningCall> m_calls;
};

} // namespace

void serve(const Options& options, std::istream& input, std::ostream& output)
{
    Server(options, input, output).run();
}

} // namespace countersign::mcp
