#include "control/Client.h"

#include "control/FrameDecoder.h"
#include "os/FileDescriptor.h"

#include <fmt/core.h>

#include <deque>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace countersign::control {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

constexpr std::chrono::seconds replyTimeout{60};
constexpr std::chrono::minutes slowReplyTimeout{30};

[[noreturn]] void throwUnreachable(const std::filesystem::path& path, int error)
{
    const std::string_view advice =
        error == EACCES ? "Your user needs access to that socket, usually through its group."
                        : "Start countersign-gate, or name its socket with --socket or COUNTERSIGN_SOCKET.";
    throw ClientError(fmt::format("cannot reach the gate at {}: {}. {}", path.string(),
                                  std::generic_category().message(error), advice));
}

os::FileDescriptor connectToGate(const std::filesystem::path& path)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.native().size() >= sizeof address.sun_path) {
        throwUnreachable(path, ENAMETOOLONG);
    }
    path.native().copy(address.sun_path, sizeof address.sun_path);

    os::FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{.tv_sec = replyTimeout.count()};
    if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throwUnreachable(path, errno);
    }
    return socket;
}

template <typename Expected>
Expected expectReply(ReplyBody body)
{
    if (auto* expected = std::get_if<Expected>(&body)) {
        return std::move(*expected);
    }
    const auto* failure = std::get_if<Failure>(&body);
    throw ClientError(failure != nullptr ? failure->message : "the gate's reply does not fit the call");
}

template <typename Expected>
std::optional<Expected> expectIfFound(ReplyBody body)
{
    const auto* failure = std::get_if<Failure>(&body);
    if (failure != nullptr && failure->cause == Failure::Cause::NotFound) {
        return std::nullopt;
    }
    return expectReply<Expected>(std::move(body));
}

} // namespace

class Client::Connection {
public:
    explicit Connection(const std::filesystem::path& path)
        : m_socket(connectToGate(path))
    {
    }

    ReplyBody call(CallBody body, std::chrono::seconds timeout = replyTimeout)
    {
        send(encode(Call{++m_serial, std::move(body)}));
        const Deadline deadline = std::chrono::steady_clock::now() + timeout;
        while (auto reply = receive(deadline)) {
            if (auto* changed = std::get_if<Changed>(&reply->body)) {
                m_changes.push_back(std::move(changed->summary));
            } else if (reply->serial == m_serial || reply->serial == 0) {
                return std::move(reply->body);
            }
        }
        throw ClientError(fmt::format("the gate did not answer within {} seconds", timeout.count()));
    }

    std::optional<model::RequestSummary> nextChange(Deadline deadline)
    {
        if (m_changes.empty()) {
            auto reply = receive(deadline);
            return reply ? std::optional(expectReply<Changed>(std::move(reply->body)).summary) : std::nullopt;
        }
        model::RequestSummary oldest = std::move(m_changes.front());
        m_changes.pop_front();
        return oldest;
    }

private:
    void send(std::string_view frame)
    {
        if (frame.size() > maxCallSize) {
            throw ClientError(fmt::format("the gate takes no message of more than {} bytes", maxCallSize));
        }
        while (!frame.empty()) {
            const ssize_t sent = ::send(m_socket.get(), frame.data(), frame.size(), MSG_NOSIGNAL);
            if (sent >= 0) {
                frame.remove_prefix(static_cast<std::size_t>(sent));
            } else if (errno != EINTR) {
                throw ClientError("cannot write to the gate: " + std::generic_category().message(errno));
            }
        }
    }

    /// Passes over news of gaps and freezes, which only the console follows.
    std::optional<Reply> receive(Deadline deadline)
    {
        try {
            do {
                while (const auto frame = m_decoder.next()) {
                    Reply reply = decodeReply(*frame);
                    const bool isNewsOfFreezes = reply.serial == 0 && std::holds_alternative<FreezeList>(reply.body);
                    if (!isNewsOfFreezes && !std::holds_alternative<GapsChanged>(reply.body)) {
                        return reply;
                    }
                }
            } while (readMore(deadline));
            return std::nullopt;
        } catch (const model::FormatError& error) {
            throw ClientError(fmt::format("cannot read the gate's reply: {}", error.what()));
        }
    }

    /// Returns false if nothing has come by the deadline.
    bool readMore(Deadline deadline)
    {
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
        const auto timeout = std::clamp<std::int64_t>(left.count(), 0, std::numeric_limits<int>::max());
        pollfd watched{.fd = m_socket.get(), .events = POLLIN};
        if (::poll(&watched, 1, static_cast<int>(timeout)) == 0) {
            return false;
        }
        std::array<char, 65536> buffer{};
        const ssize_t size = ::recv(m_socket.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (size > 0) {
            m_decoder.feed({buffer.data(), static_cast<std::size_t>(size)});
        } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
            throw ClientError("the gate closed the connection");
        }
        return true;
    }

    os::FileDescriptor m_socket;
    FrameDecoder m_decoder{maxReplySize};
    std::uint64_t m_serial = 0;
    std::deque<model::RequestSummary> m_changes;
};

Client::Client(const std::filesystem::path& socket)
    : m_connection(std::make_unique<Connection>(socket))
{
}

Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

GateInfo Client::hello()
{
    return expectReply<GateInfo>(m_connection->call(Hello{}));
}

std::vector<model::RequestSummary> Client::pending()
{
    return expectReply<RequestList>(m_connection->call(ListPending{})).requests;
}

RequestList Client::history(const ListHistory& page)
{
    return expectReply<RequestList>(m_connection->call(page));
}

std::optional<model::RequestRecord> Client::request(const model::RequestId& id)
{
    return expectIfFound<model::RequestRecord>(m_connection->call(GetRequest{id}));
}

model::HistoryLines Client::search(const SearchHistory& page)
{
    return expectReply<model::HistoryLines>(m_connection->call(page));
}

model::Timeline Client::timeline(const GetTimeline& call)
{
    return expectReply<model::Timeline>(m_connection->call(call));
}

model::FilterChoices Client::filterChoices()
{
    return expectReply<model::FilterChoices>(m_connection->call(ListFilterChoices{}));
}

std::optional<model::EntryDetail> Client::entry(std::int64_t sequence)
{
    return expectIfFound<model::EntryDetail>(m_connection->call(GetEntry{sequence}));
}

DecideResult Client::decide(const model::RequestId& id, const model::Receipt& receipt)
{
    ReplyBody reply = m_connection->call(Decide{id, receipt});
    if (auto* refusal = std::get_if<signing::Refusal>(&reply)) {
        return std::move(*refusal);
    }
    return expectReply<Accepted>(std::move(reply));
}

PerformResult Client::perform(const model::Receipt& receipt)
{
    ReplyBody reply = m_connection->call(Perform{receipt});
    if (auto* refusal = std::get_if<signing::Refusal>(&reply)) {
        return std::move(*refusal);
    }
    return expectReply<Performed>(std::move(reply));
}

std::vector<model::Gap> Client::gaps()
{
    return expectReply<GapList>(m_connection->call(ListGaps{})).gaps;
}

FreezeList Client::freezes()
{
    return expectReply<FreezeList>(m_connection->call(ListFreezes{}));
}

model::Digest Client::digest(std::optional<os::Time> since)
{
    return expectReply<model::Digest>(m_connection->call(GetDigest{since}));
}

Attestation Client::attest(const Attest& call)
{
    return expectReply<Attestation>(m_connection->call(call));
}

model::ExportPage Client::exportPage(const model::ExportQuery& query)
{
    return expectReply<model::ExportPage>(m_connection->call(query));
}

model::Access Client::checkTarget(const std::string& target)
{
    return expectReply<model::Access>(m_connection->call(CheckTarget{target}, slowReplyTimeout));
}

std::string Client::draftRules(const std::string& target)
{
    return expectReply<RulesDraft>(m_connection->call(DraftRules{target}, slowReplyTimeout)).text;
}

model::Installation Client::installation()
{
    return expectReply<model::Installation>(m_connection->call(DescribeInstallation{}));
}

model::TargetHealth Client::examineTarget(const std::string& target)
{
    return expectReply<model::TargetHealth>(m_connection->call(ExamineTarget{target}, slowReplyTimeout));
}

std::vector<model::RequestSummary> Client::subscribe()
{
    return expectReply<RequestList>(m_connection->call(Subscribe{})).requests;
}

std::optional<model::RequestSummary> Client::nextChange(std::chrono::milliseconds timeout)
{
    return m_connection->nextChange(std::chrono::steady_clock::now() + timeout);
}

} // namespace countersign::control
