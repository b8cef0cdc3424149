#pragma once

#include "wire/Backend.h"

#include <deque>
#include <functional>
#include <map>

namespace countersign::session {

using ServerParameters = std::map<std::string, std::string, std::less<>>;

constexpr const char* readOnlyDefault = "default_transaction_read_only";

/// What becomes of the replies to one message.
struct Handling {
    enum class Route {
        Forward,
        /// Forward, but keep a statement's completion back until it is known to stand.
        Withhold,
        /// The message is the gate's own. Only an error reaches the client.
        Swallow
    };

    Route route = Route::Forward;
    /// Sees each reply first, except forwarded rows, and returns true to keep it from the client.
    std::function<bool(wire::Frame)> intercept;
    /// Not called for a message that the server skipped after an earlier error.
    std::function<void(bool succeeded)> answered;
};

/// The bytes on their way to either side, and the queue of replies that the server owes.
///
/// After an error the server skips messages up to the next Sync, and the queue does the same. That lets a caller send
/// far ahead without waiting, but never past a Sync or a Query, after which the server would carry on regardless.
class Pipeline {
public:
    /// `ownName` is for the gate's statements, portals and savepoints, and must be one that no client would choose.
    Pipeline(std::string ownName, ServerParameters parameters);

    void send(std::string_view encodedMessage, Handling handling = {});
    void send(const wire::FrontendMessage& message, Handling handling = {});
    /// Sends messages and a Sync after them, with one handling for all their replies.
    void sendWithSync(std::string_view encodedMessages, Handling handling);
    /// Runs a statement of the gate's own. It is named and extended, since a Query would destroy the client's unnamed
    /// statement and commit its pipeline.
    void inject(std::string_view sql, std::function<void(bool succeeded)> answered = {});
    void closeOwn(wire::Object object);
    /// Answers the client in the server's stead, in turn with the replies that are still owed.
    void makeUp(std::string reply, std::function<void(bool succeeded)> answered = {});
    /// Gives the client this error, and leaves the transaction as an error of the server's would.
    void fail(wire::Diagnostic error, bool dropsUnnamedStatement = false);
    /// Does nothing where the server has already reported that it is ready.
    void sync();
    void flush();
    /// A Sync that keeps the server from thinking the connection idle. Only between exchanges.
    void keepAlive();
    void sendCopy(wire::Frame message);

    void receive(std::string_view bytes);

    void tell(std::string_view encodedMessage);
    /// A notice or a last word, which need not wait for its turn.
    void remark(const wire::Diagnostic& diagnostic);
    void releaseCompletion();
    /// Only a unit's first error reaches the client. A withheld completion stands if the error is a later statement's.
    void reportFailure(wire::Diagnostic error, bool followsCompletion);
    /// Ends the client's exchange: changed parameters, then ReadyForQuery.
    void announceReady();
    /// What the client is told of a parameter, whatever the server says.
    void mask(const std::string& name, std::string value);

    [[nodiscard]] bool isDrained() const { return m_expected.empty(); }
    [[nodiscard]] bool awaitsOwnReply() const
    {
        return !isDrained() && m_expected.front().handling.route == Handling::Route::Swallow;
    }
    [[nodiscard]] bool isCopyingIn() const { return m_isCopyingIn; }
    /// The server has said that it is closing the connection.
    [[nodiscard]] bool isDoomed() const { return m_isDoomed; }
    /// The error that the client has been given since it was last told that the server is ready.
    [[nodiscard]] const std::optional<wire::Diagnostic>& failure() const { return m_failure; }
    /// As of the server's last ReadyForQuery.
    [[nodiscard]] wire::TransactionStatus status() const { return m_status; }
    [[nodiscard]] std::string_view parameter(std::string_view name) const;
    /// That parameter, which every read asks for.
    [[nodiscard]] bool isReadOnlyByDefault() const { return m_isReadOnlyByDefault; }
    /// Whether the server has reported a change since the client was last told that it is ready.
    [[nodiscard]] bool haveParametersChanged() const { return m_haveParametersChanged; }
    [[nodiscard]] const std::string& ownName() const { return m_ownName; }

    std::string& toClient() { return m_toClient; }
    std::string& toServer() { return m_toServer; }

private:
    struct Expected {
        /// The type of the message that was sent, or 0 for a reply that is made up.
        char request = 0;
        Handling handling;
        std::string madeUp;
        bool hasFailed = false;
    };

    void expect(char request, Handling handling);
    std::string_view consume(std::string_view bytes);
    /// Passes on the rows that the bytes start with, the last perhaps in part, and returns what follows them.
    std::string_view relayRows(std::string_view bytes);
    [[nodiscard]] bool relaysUnread(char type) const;
    void dispatch(wire::Frame reply);
    void route(wire::Frame reply, const Expected& expected);
    void finishFront();
    void skipToSync();
    void deliverMadeUp();

    std::string m_ownName;
    std::deque<Expected> m_expected;
    std::string m_toClient;
    std::string m_toServer;
    std::string m_partialReply;
    /// What is still to come of a row that is being relayed in pieces.
    std::size_t m_unrelayed = 0;
    std::string m_withheld;
    std::optional<wire::Diagnostic> m_failure;
    wire::TransactionStatus m_status = wire::TransactionStatus::Idle;
    ServerParameters m_parameters;
    ServerParameters m_masks;
    ServerParameters m_announced;
    bool m_isReadOnlyByDefault;
    bool m_haveParametersChanged = true;
    bool m_needsFlush = false;
    bool m_needsSync = false;
    bool m_isSkipping = false;
    bool m_isCopyingIn = false;
    bool m_isDoomed = false;
};

} // namespace countersign::session
