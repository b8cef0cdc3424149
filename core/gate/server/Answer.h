#pragma once

#include "control/Messages.h"

#include <functional>

namespace countersign::server {

/// Works out a reply. It may wait for the disk, and may throw.
using Answer = std::function<control::ReplyBody()>;

/// The whole frame of that reply, or of a failure that says what was thrown.
inline std::string frameOf(std::uint64_t serial, const Answer& answer)
{
    try {
        return control::encode(control::Reply{serial, answer()});
    } catch (const std::exception& error) {
        return control::encode(
            control::Reply{serial, control::Failure{control::Failure::Cause::Internal, error.what()}});
    }
}

} // namespace countersign::server
