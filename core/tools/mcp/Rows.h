#pragma once

#include "agent/GateConnection.h"

namespace countersign::mcp {

/// The first rows of a result as a JSON array of objects, within a number of bytes. The others are only counted.
class Rows {
public:
    explicit Rows(std::size_t bytes)
        : m_bytes(bytes)
    {
    }

    void add(std::span<const agent::Field> row);

    [[nodiscard]] bool isEmpty() const { return m_count == 0; }
    [[nodiscard]] std::string json() const { return '[' + m_objects + ']'; }
    /// What is missing, in a sentence. Empty if nothing is.
    [[nodiscard]] std::string omission() const;

private:
    bool keep(std::span<const agent::Field> row, std::size_t longestValue);

    std::size_t m_bytes;
    std::string m_objects;
    std::size_t m_count = 0;
    std::size_t m_kept = 0;
    bool m_isFull = false;
    bool m_hasCutValues = false;
};

} // namespace countersign::mcp
