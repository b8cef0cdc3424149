#pragma once

#include "postgres/Backend.h"

namespace countersign::postgres {

/// Confines errors, locks and SET LOCAL to a scope: what happens in it is rolled back unless it is kept.
/// The backend must be inside a transaction block.
class Savepoint {
public:
    explicit Savepoint(Backend& backend);
    Savepoint(const Savepoint&) = delete;
    Savepoint& operator=(const Savepoint&) = delete;
    ~Savepoint();

    void keep();

private:
    Backend& m_backend;
    std::string m_name;
    bool m_isOpen = true;
};

} // namespace countersign::postgres
