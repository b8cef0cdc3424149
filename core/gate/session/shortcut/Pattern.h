#pragma once

#include "classify/Classification.h"

#include <span>

namespace countersign::session {

/// What statements have in common that differ only in their plain constants: whole and decimal numbers, and strings in
/// ordinary quotes. Every other byte counts, as does each constant's type.
class Pattern {
public:
    enum class Constants { LeftOut, Kept };

    /// The statement with a parameter in the place of each constant that was left out.
    struct General {
        classify::Source source;
        /// Where those parameters stand in the text, in bytes.
        std::vector<std::size_t> offsets;
    };

    /// A statement that may have parameters of its own keeps its constants in any case.
    void assign(std::string_view sql, std::span<const postgres::Oid> parameterTypes, Constants constants);

    /// Equal exactly for statements of one pattern.
    [[nodiscard]] const std::string& key() const { return m_key; }
    [[nodiscard]] bool leavesOutConstants() const { return m_leavesOutConstants; }
    [[nodiscard]] General general() const;

private:
    std::string m_key;
    std::vector<postgres::Oid> m_declaredTypes;
    /// The part of the key that stands for the text.
    std::size_t m_textSize = 0;
    bool m_leavesOutConstants = false;
};

} // namespace countersign::session
