#include "profile/Secrecy.h"

namespace countersign::profile {

Secrecy supabaseSecrecy()
{
    const std::vector<SensitiveRelation> relations{
        {"vault", "secrets", {"secret"}, "Vault's secrets"},
        {"vault", "decrypted_secrets", {"secret", "decrypted_secret"}, "Vault's secrets"},
        {"auth", "users", {"encrypted_password"}, "password hashes"},
        {"auth", "refresh_tokens", {"token", "parent"}, "refresh tokens"},
    };
    Secrecy secrecy = postgresSecrecy();
    secrecy.relations.insert(secrecy.relations.end(), relations.begin(), relations.end());
    secrecy.settings.emplace_back("app.settings.jwt_secret");
    secrecy.outlets.push_back(
        {.schema = "supabase_functions", .namePrefix = "http_request", .does = "sends data out of the database"});
    secrecy.webhooks.push_back({"supabase_functions", "http_request"});
    return secrecy;
}

} // namespace countersign::profile
