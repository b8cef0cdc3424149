#include "keychain/EnrolmentCode.h"

#include "signing/Digest.h"

#include <cctype>

namespace countersign::keychain {
namespace {

std::string bareCode(std::string_view code)
{
    std::string digits;
    for (const char character : code) {
        if (character != ' ' && character != '-') {
            digits += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
        }
    }
    return digits;
}

} // namespace

std::string enrolmentCodeOf(const signing::PublicKey& key)
{
    // 48 bits: another key with the same code would have to be found while the person types it.
    const std::string digits = signing::sha256Hex(key.toOpenSsh());
    return digits.substr(0, 4) + ' ' + digits.substr(4, 4) + ' ' + digits.substr(8, 4);
}

bool isEnrolmentCodeOf(const signing::PublicKey& key, std::string_view typed)
{
    return bareCode(typed) == bareCode(enrolmentCodeOf(key));
}

} // namespace countersign::keychain
