#pragma once

#include "control/Messages.h"

#include <filesystem>

namespace countersign::control {

/// The gate cannot be reached, fell silent, or could not serve a call. The message says what to do.
class ClientError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

using DecideResult = std::variant<Accepted, signing::Refusal>;
using PerformResult = std::variant<Performed, signing::Refusal>;

/// A blocking connection to a gate's control socket. Everything throws ClientError.
class Client {
public:
    explicit Client(const std::filesystem::path& socket);
    Client(Client&& other) noexcept;
    Client& operator=(Client&& other) noexcept;
    ~Client();

    GateInfo hello();
    std::vector<model::RequestSummary> pending();
    RequestList history(const ListHistory& page = {});
    std::optional<model::RequestRecord> request(const model::RequestId& id);
    model::HistoryLines search(const SearchHistory& page);
    model::Timeline timeline(const GetTimeline& call);
    model::FilterChoices filterChoices();
    std::optional<model::EntryDetail> entry(std::int64_t sequence);
    DecideResult decide(const model::RequestId& id, const model::Receipt& receipt);
    PerformResult perform(const model::Receipt& receipt);
    std::vector<model::Gap> gaps();
    FreezeList freezes();
    model::Digest digest(std::optional<os::Time> since = {});

    Attestation attest(const Attest& call);
    /// See ExportFile.h.
    model::ExportPage exportPage(const model::ExportQuery& query);

    model::Installation installation();

    /// These three wait for as long as a twin may need to be built and probed.
    model::Access checkTarget(const std::string& target);
    std::string draftRules(const std::string& target);
    model::TargetHealth examineTarget(const std::string& target);

    /// Returns the undecided requests. `nextChange` reports all that happens afterwards.
    std::vector<model::RequestSummary> subscribe();

    /// None if no request changes in time.
    std::optional<model::RequestSummary> nextChange(std::chrono::milliseconds timeout);

private:
    class Connection;
    std::unique_ptr<Connection> m_connection;
};

} // namespace countersign::control
