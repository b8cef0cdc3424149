#pragma once

#include "classify/Classification.h"

#include <functional>
#include <span>

namespace countersign::catalog {
class Snapshot;
}
namespace countersign::sql {
class Statement;
}

namespace countersign::classify {

/// What is known of the session that a unit arrives in.
struct Context {
    using Lookup = std::function<std::shared_ptr<const Source>(const std::string& name)>;

    std::shared_ptr<const catalog::Snapshot> snapshot;
    /// As current_schemas(true) gives it. Without it, a name must be harmless in every schema.
    std::optional<std::vector<std::string>> searchPath;
    /// `schema.name` of functions that the operator vouches for, which count as reads.
    std::vector<std::string> trustedFunctions;
    /// `schema.relation` or `schema.relation.column`: secrets beyond the profile's, and those of its that are lifted.
    std::vector<std::string> sensitive;
    std::vector<std::string> notSensitive;
    /// Both give null for an unknown name, and may be left empty. The caller keeps them up to date with each
    /// NameChange.
    Lookup preparedStatement;
    Lookup cursor;
    /// The unit runs only what it has just parsed, so none of it was planned earlier. Otherwise a name that a temporary
    /// table has taken over could still mean the table that it hides.
    bool isParsedAfresh = false;
};

/// The bound values that came in text form, or in the binary form of a text type. Any other is absent.
using BoundTexts = std::span<const std::optional<std::string_view>>;

/// Classifies the statements of one unit in order, minding what the earlier ones will have changed.
class Classifier {
public:
    explicit Classifier(Context context);
    Classifier(const Classifier&) = delete;
    Classifier& operator=(const Classifier&) = delete;
    ~Classifier();

    /// For a statement that will be executed next. Changes of search path, role and schema carry over to later calls.
    Classification execute(const sql::Statement& statement, std::span<const postgres::Oid> parameterTypes = {},
                           BoundTexts values = {});

    /// For a statement that is only parsed or bound: the same result, with nothing carried over.
    Classification inspect(const sql::Statement& statement, std::span<const postgres::Oid> parameterTypes = {},
                           BoundTexts values = {});

    /// For text that will be executed but that the parser cannot read: opaque, with the reason given.
    Classification executeUnreadable(const std::string& reason);

    /// True while no executed statement has carried anything over, so that a reusable result still applies.
    [[nodiscard]] bool isPristine() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

/// Whether a client may give this setting this value without an approval, by SET or at start-up.
bool isHarmlessSetting(std::string_view name, std::string_view value);

/// Whether no byte of a multibyte character in this encoding can be mistaken for ASCII. Takes any of its spellings.
bool isAsciiSafeEncoding(std::string_view name);

/// Whether turning a value into this type runs nothing but reads.
bool isHarmlessInput(postgres::Oid type, const Context& context);

} // namespace countersign::classify
