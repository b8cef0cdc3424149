#include "signing/Digest.h"

#include "model/Text.h"
#include "signing/Sodium.h"

namespace countersign::signing {

std::string sha256Hex(std::string_view bytes)
{
    return model::toHex(sha256(bytes));
}

std::string randomRequestId()
{
    // Crockford's alphabet, which leaves out the letters that are mistaken for digits.
    constexpr std::string_view alphabet = "0123456789abcdefghjkmnpqrstvwxyz";
    std::string id = randomBytes(16);
    for (char& character : id) {
        character = alphabet[static_cast<unsigned char>(character) % alphabet.size()];
    }
    return id;
}

} // namespace countersign::signing
