#pragma once

#include "access/draft/Binding.h"
#include "access/draft/SessionValues.h"

#include <utility>

namespace countersign::access::draft {

struct Actor {
    /// Whose policies and grants bind the relations that are read.
    std::string role;
    std::string currentUser;

    [[nodiscard]] Actor within(const Relation& view) const
    {
        return {view.hasInvokersRights ? currentUser : view.owner, currentUser};
    }
    /// A function that a view calls does not have the rights of the view's owner.
    [[nodiscard]] Actor calling() const { return {currentUser, currentUser}; }
};

/// Restates one persona's policies as conditions that need no session and no row security. The session's values
/// become placeholders, a table that a policy reads is narrowed to the rows that the persona sees of it, and a helper's
/// body takes the place of its call, so that the rule still says what was meant when the helper is changed.
class Translator {
public:
    enum class Clause { Using, Check };

    Translator(const Persona& persona, Source& source);

    /// What the policies of the table require of the actor's rows: `true`, `false` or a condition.
    std::string condition(const Relation& table, const Actor& actor, model::Operation operation, Clause clause);

    /// The view's query as the actor meets it. Absent where that makes no difference.
    std::optional<std::string> viewQuery(const Relation& view, const Actor& actor);

    /// Notes a sentence on what the operator should look at.
    void doubt(std::string sentence) { m_doubts.insert(std::move(sentence)); }
    std::set<std::string> takeDoubts() { return std::exchange(m_doubts, {}); }

private:
    struct Context {
        const Query& query;
        Actor actor;
        SearchPath path;
        /// In a helper's body: what stands for its parameters.
        std::map<std::string, std::string> arguments;
        /// In a policy: its table.
        std::string guardedTable;
    };

    /// The text that stands for the tokens from some start up to `end`.
    struct Piece {
        std::string text;
        std::size_t end = 0;
    };

    std::string render(const Context& context, std::size_t begin, std::size_t end);
    std::optional<Piece> pieceAt(const Context& context, std::size_t at);
    std::optional<Piece> relationAt(const Context& context, std::size_t at, std::string_view only);
    std::optional<Piece> callAt(const Context& context, std::size_t at);
    static Argument argumentOf(sql::Node node, const std::string& text, const std::string& type,
                               const Context& context);
    std::string inlined(const Function& function, const Query& body, const std::vector<Argument>& arguments,
                        const Actor& caller);

    Source& m_source;
    SessionValues m_session;
    /// The tables, views and helpers being expanded, which must not be entered again.
    std::set<std::string> m_entered;
    std::set<std::string> m_doubts;
    /// How often the session or row security has made a difference.
    std::size_t m_differences = 0;
};

} // namespace countersign::access::draft
