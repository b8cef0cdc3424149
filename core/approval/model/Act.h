#pragma once

#include "model/Request.h"

#include <string_view>
#include <variant>

namespace countersign::model {

/// Adds rules to a target's rules file.
struct SaveRules {
    std::string target;
    /// What is to be added, in the format of the file.
    std::string text;
    /// Of the file as it was reviewed. Empty where there was none.
    std::string rulesSha256;
    /// The request to review again afterwards, or empty.
    RequestId request;

    bool operator==(const SaveRules&) const = default;
};

struct DismissGap {
    std::string gap;

    bool operator==(const DismissGap&) const = default;
};

/// Withdraws what has not run, and refuses all but reads until it is lifted.
struct Freeze {
    /// Empty for all agents.
    std::string agent;

    bool operator==(const Freeze&) const = default;
};

struct Unfreeze {
    /// The nonce of the act that froze, so that a later freeze is never lifted unseen.
    std::string freeze;
    /// As in that act.
    std::string agent;

    bool operator==(const Unfreeze&) const = default;
};

/// Puts another key in the place of the one that signs the act. Keys are in OpenSSH's one-line form.
struct RotateKey {
    std::string newKey;
    /// The new key's signature, which shows that the approver holds it.
    std::string proof;

    bool operator==(const RotateKey&) const = default;
};

struct RevokeApprover {
    std::string approver;
    /// These never sign for this gate again.
    std::vector<std::string> keys;

    bool operator==(const RevokeApprover&) const = default;
};

struct AnswerQuestion {
    std::string gap;
    /// The agent that asked reads this.
    std::string answer;

    bool operator==(const AnswerQuestion&) const = default;
};

/// A new deed takes an alternative here, and a `visitDeed` and a name in Act.cpp.
using Deed = std::variant<SaveRules, DismissGap, Freeze, Unfreeze, RotateKey, RevokeApprover, AnswerQuestion>;

/// What an approver signs, other than a decision on a request. It travels in a Receipt as a decision does.
struct Act {
    std::string gate;
    /// Random, and accepted once.
    std::string nonce;
    os::Time time;
    std::string reason;
    Deed deed;

    bool operator==(const Act&) const = default;
};

/// The document's `kind`, such as `save_rules`. No decision has such a kind, so neither can pass for the other.
std::string_view kindOf(const Deed& deed);

/// The bytes that are signed.
std::string encode(const Act& act);

/// Throws FormatError, also for an unknown member: it might be a condition that the approver relies on.
Act decodeAct(std::string_view document);

} // namespace countersign::model
