#pragma once

#include "model/Request.h"
#include "schema/Picture.h"

namespace countersign::schema {

/// The names in a request's text, those in the bodies of its code included.
class Mentions {
public:
    explicit Mentions(const std::vector<model::Statement>& statements);

    [[nodiscard]] const std::set<std::string>& names() const { return m_names; }
    [[nodiscard]] bool covers(const Object& object) const;
    /// Whether a definition may hold the moment of its making, as with DEFAULT 'now'.
    [[nodiscard]] bool freezesClock() const { return m_freezesClock; }

private:
    void collect(std::string_view text, int depth);

    std::set<std::string> m_names;
    /// Each name with its qualifier, which is empty where it has none.
    std::set<std::pair<std::string, std::string>> m_uses;
    bool m_freezesClock = false;
};

} // namespace countersign::schema
