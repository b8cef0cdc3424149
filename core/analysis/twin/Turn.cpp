#include "twin/Turn.h"

namespace countersign::twin {

Turn::Turn(Template& source, std::function<void()> release)
    : m_source(source)
    , m_withheld(source.blueprint().withheld)
    , m_release(std::move(release))
{
}

Turn::~Turn()
{
    try {
        m_source.cluster().restoreRoles();
    } catch (const std::exception&) {
        m_source.cluster().spoil();
    }
    m_release();
}

} // namespace countersign::twin
