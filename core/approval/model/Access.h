#pragma once

#include <optional>
#include <string>
#include <vector>

namespace countersign::model {

enum class Verdict { Holds, Violated, Unknown };

enum class FindingKind { Leak, Lockout, Gap, Advice };

enum class Operation { Select, Insert, Update, Delete, Execute };

enum class LintCategory { Security, Performance };

enum class LintLevel { Info, Warning, Error };

/// Which advisor gave a piece of advice.
struct Lint {
    /// Such as `rls_disabled`.
    std::string name;
    LintCategory category = LintCategory::Security;
    LintLevel level = LintLevel::Warning;

    bool operator==(const Lint&) const = default;
};

struct Finding {
    FindingKind kind = FindingKind::Gap;
    /// A whole sentence.
    std::string message;
    /// A table, a view or a function, as `schema.name`.
    std::optional<std::string> relation;
    std::optional<std::string> persona;
    std::optional<Operation> operation;
    /// SQL that reproduces it, under comments that say who, which row and which rule.
    std::optional<std::string> witness;
    /// Present exactly for advice.
    std::optional<Lint> lint;

    bool operator==(const Finding&) const = default;
};

/// How many of a relation's rows an operation reaches.
enum class Reach {
    /// The relation does not exist.
    Absent,
    None,
    Some,
    All,
    /// The operation is granted, and ends in an error.
    Error,
    Unknown,
};

struct Ability {
    Reach reach = Reach::Unknown;
    /// A few words, such as `own rows` or `only display_name`.
    std::string detail;

    bool operator==(const Ability&) const = default;
};

/// What one persona can do to one relation.
struct MatrixCell {
    std::string persona;
    std::string relation;
    Operation operation = Operation::Select;
    Ability before;
    Ability after;
    /// Other rows or columns are reached than before, even where the two abilities read alike.
    bool hasChanged = false;
    /// The ability after the change breaks a rule.
    bool isFaulty = false;

    bool operator==(const MatrixCell&) const = default;
};

enum class RuleSource {
    /// Read off what the policies allow.
    Drafted,
    /// The agent's unverified claim.
    Agent,
};

/// A rule that an operator may save, for a relation or function that has none.
struct RuleOffer {
    std::string relation;
    RuleSource source = RuleSource::Drafted;
    /// In the format of the rules file, with any persona that it needs and the file lacks.
    std::string text;

    bool operator==(const RuleOffer&) const = default;
};

struct Access {
    Verdict verdict = Verdict::Unknown;
    /// What the verdict rests on, in a sentence.
    std::string summary;
    /// What the change brings: leaks and lockouts first, then gaps, then advice.
    std::vector<Finding> findings;
    /// Faults that the target had before the change. They do not decide the verdict.
    std::vector<Finding> priorFindings;
    /// What was seen of relations without a rule, the most alarming first, each in a sentence without its full stop:
    /// `Anyone can read and delete every row of public.todos`.
    std::vector<std::string> observations;
    /// For the relations that the change can affect.
    std::vector<MatrixCell> matrix;
    /// What was tried, in sentences.
    std::vector<std::string> tried;
    std::vector<RuleOffer> offers;
    /// Of the rules file as it was read. Empty where the target has none.
    std::string rulesSha256;

    bool operator==(const Access&) const = default;
};

} // namespace countersign::model
