#pragma once

#include "model/Request.h"

namespace countersign::model {

enum class DecisionKind { Approve, Reject };

struct Decision {
    DecisionKind kind = DecisionKind::Reject;
    std::string gate;
    RequestId request;
    /// Of the request's exact bytes, in lower-case hexadecimal.
    std::string requestSha256;
    /// The target's name, as the approver typed it.
    std::string confirm;
    /// A total over all relations; absent for no cap.
    std::optional<std::int64_t> maxRows;
    std::string reason;
    os::Time time;

    bool operator==(const Decision&) const = default;
};

/// A decision's exact bytes with their armoured SSHSIG signature. It proves nothing until it is verified.
struct Receipt {
    std::string decision;
    std::string signature;

    bool operator==(const Receipt&) const = default;
};

} // namespace countersign::model
