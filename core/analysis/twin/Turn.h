#pragma once

#include "twin/Template.h"

#include <functional>

namespace countersign::twin {

/// One thread's sole use of the twin, shared by its clones. At its end, the roles are put back.
class Turn {
public:
    Turn(Template& source, std::function<void()> release);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    [[nodiscard]] Template& source() const { return m_source; }
    [[nodiscard]] WithheldPowers& withheld() { return m_withheld; }

private:
    Template& m_source;
    WithheldPowers m_withheld;
    std::function<void()> m_release;
};

} // namespace countersign::twin
