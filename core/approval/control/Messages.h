#pragma once

#include "control/Attestation.h"
#include "control/HistoryCalls.h"
#include "model/Digest.h"
#include "model/Encoding.h"
#include "model/Export.h"
#include "model/Installation.h"
#include "model/StandingFreeze.h"
#include "signing/VerifiedReceipt.h"

/// The protocol of the gate's control socket; see docs/control-protocol.md.
namespace countersign::control {

inline constexpr int protocolVersion = 1;
inline constexpr std::size_t maxPageSize = 500;

/// Answered by GateInfo.
struct Hello {
    bool operator==(const Hello&) const = default;
};

/// Answered by a RequestList of all undecided requests.
struct ListPending {
    bool operator==(const ListPending&) const = default;
};

/// Answered by a RequestList of requests in any state.
struct ListHistory {
    /// The last request of the previous page.
    std::optional<model::RequestId> before;
    /// From 1 to `maxPageSize`.
    std::size_t limit = 100;

    bool operator==(const ListHistory&) const = default;
};

/// Answered by a model::RequestRecord, or by a Failure with the cause NotFound.
struct GetRequest {
    model::RequestId id;

    bool operator==(const GetRequest&) const = default;
};

/// Answered by Accepted or by a signing::Refusal.
struct Decide {
    model::RequestId id;
    model::Receipt receipt;

    bool operator==(const Decide&) const = default;
};

/// Answered like ListPending, and from then on by a Changed for every change to any request, and a GapsChanged
/// for every change to the open gaps.
struct Subscribe {
    bool operator==(const Subscribe&) const = default;
};

/// Answered by Performed or by a signing::Refusal.
struct Perform {
    /// From signing::makeAct.
    model::Receipt receipt;

    bool operator==(const Perform&) const = default;
};

/// Answered by a GapList.
struct ListGaps {
    bool operator==(const ListGaps&) const = default;
};

/// Answered by a model::Digest.
struct GetDigest {
    /// Absent for the last 24 hours.
    std::optional<os::Time> since;

    bool operator==(const GetDigest&) const = default;
};

/// Answered, in its own time, by the model::Access of the target as it stands, or by a Failure.
struct CheckTarget {
    std::string target;

    bool operator==(const CheckTarget&) const = default;
};

/// Answered, in its own time, by a RulesDraft or a Failure.
struct DraftRules {
    std::string target;

    bool operator==(const DraftRules&) const = default;
};

/// Answered by a FreezeList.
struct ListFreezes {
    bool operator==(const ListFreezes&) const = default;
};

/// Answered by a model::Installation. Only for a gate whose GateInfo says so: an older one hangs up.
struct DescribeInstallation {
    bool operator==(const DescribeInstallation&) const = default;
};

/// Answered, in its own time, by a model::TargetHealth or a Failure.
struct ExamineTarget {
    std::string target;

    bool operator==(const ExamineTarget&) const = default;
};

/// A model::ExportQuery is answered by a model::ExportPage.
using CallBody =
    std::variant<Hello, ListPending, ListHistory, GetRequest, Decide, Subscribe, Perform, ListGaps, GetDigest,
                 CheckTarget, DraftRules, ListFreezes, SearchHistory, GetTimeline, ListFilterChoices, GetEntry, Attest,
                 model::ExportQuery, DescribeInstallation, ExamineTarget>;

struct Call {
    /// Chosen by the client, from 1 up, and repeated in the reply.
    std::uint64_t serial = 0;
    CallBody body;

    bool operator==(const Call&) const = default;
};

struct TargetInfo {
    std::string name;
    std::string environment;
    /// Whether the configuration names a rules file for it.
    bool hasRules = false;

    bool operator==(const TargetInfo&) const = default;
};

struct GateInfo {
    std::string version;
    signing::PublicKey key;
    signing::Approvers approvers;
    std::string approversFile;
    std::string ledgerFile;
    std::vector<TargetInfo> targets;
    /// Whether it serves DescribeInstallation and ExamineTarget.
    bool describesInstallation = false;

    bool operator==(const GateInfo&) const = default;
};

struct RequestList {
    /// Newest first.
    std::vector<model::RequestSummary> requests;
    bool hasMore = false;

    bool operator==(const RequestList&) const = default;
};

struct Accepted {
    std::string approver;
    /// Still `Pending` where more approvers are needed.
    model::RequestSummary summary;

    bool operator==(const Accepted&) const = default;
};

struct Changed {
    model::RequestSummary summary;

    bool operator==(const Changed&) const = default;
};

struct Performed {
    std::string approver;
    /// What came of the act, in a sentence.
    std::string message;

    bool operator==(const Performed&) const = default;
};

struct GapList {
    /// The one last seen first.
    std::vector<model::Gap> gaps;

    bool operator==(const GapList&) const = default;
};

/// ListGaps tells how.
struct GapsChanged {
    /// How many are open now.
    std::size_t open = 0;

    bool operator==(const GapsChanged&) const = default;
};

struct RulesDraft {
    /// A whole rules file.
    std::string text;

    bool operator==(const RulesDraft&) const = default;
};

/// Also sent to subscribers, with the serial 0, whenever it changes.
struct FreezeList {
    /// Oldest first.
    std::vector<model::StandingFreeze> freezes;
    /// The names of all that are configured.
    std::vector<std::string> agents;

    bool operator==(const FreezeList&) const = default;
};

struct Failure {
    enum class Cause { BadCall, NotFound, Internal };

    Cause cause = Cause::Internal;
    std::string message;

    bool operator==(const Failure&) const = default;
};

using ReplyBody =
    std::variant<GateInfo, RequestList, model::RequestRecord, Accepted, signing::Refusal, Changed, Failure, Performed,
                 GapList, GapsChanged, model::Digest, model::Access, RulesDraft, FreezeList, model::HistoryLines,
                 model::Timeline, model::FilterChoices, model::EntryDetail, Attestation, model::ExportPage,
                 model::Installation, model::TargetHealth>;

struct Reply {
    /// 0 for Changed and GapsChanged, and for the Failure that answers an unreadable call.
    std::uint64_t serial = 0;
    ReplyBody body;

    bool operator==(const Reply&) const = default;
};

/// A whole frame, ready to be written.
std::string encode(const Call& call);
std::string encode(const Reply& reply);

/// Take a frame from FrameDecoder. Throw model::FormatError, also for another version of the protocol.
Call decodeCall(std::string_view frame);
Reply decodeReply(std::string_view frame);

} // namespace countersign::control
