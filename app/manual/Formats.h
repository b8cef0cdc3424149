#pragma once

#include "Outline.h"

#include <string_view>

namespace countersign::manual {

std::string manualPage(const Outline& outline);
std::string bashCompletion(const Outline& outline);
std::string fishCompletion(const Outline& outline);
std::string zshCompletion(const Outline& outline);

/// With a backslash before each of the `special` characters.
inline std::string escaped(std::string_view text, std::string_view special)
{
    std::string result;
    for (const char character : text) {
        if (special.find(character) != std::string_view::npos) {
            result += '\\';
        }
        result += character;
    }
    return result;
}

} // namespace countersign::manual
