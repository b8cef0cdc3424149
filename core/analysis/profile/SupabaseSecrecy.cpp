#include "profile/Secrecy.h"

namespace countersign::profile {

Secrecy supabaseSecrecy()
{
    const std::vector<SensitiveRelation> relations{
        {"vault", "secrets", {"secret"}, "Vault's secrets"},
        {"vault", "decrypted_secrets", {"secret", "decrypted_secret"}, "Vault's secrets"},
        {"auth", "users", {"encrypted_password"}, "password hashes"},
        {"auth",
         "users",
         {"confirmation_token", "recovery_token", "email_change_token", "email_change_token_new",
          "email_change_token_current", "phone_change_token", "reauthentication_token"},
         "one-time tokens"},
        {"auth", "one_time_tokens", {"token_hash"}, "one-time tokens"},
        {"auth", "refresh_tokens", {"token", "parent"}, "refresh tokens"},
        {"auth", "sessions", {"refresh_token_hmac_key"}, "the keys of sessions"},
        {"auth",
         "flow_state",
         {"auth_code", "code_challenge", "provider_access_token", "provider_refresh_token", "invite_token"},
         "sign-in codes and providers' tokens"},
        {"auth", "mfa_factors", {"secret"}, "MFA secrets"},
        {"auth", "mfa_challenges", {"otp_code", "web_authn_session_data"}, "MFA secrets"},
        {"auth", "oauth_clients", {"client_secret_hash"}, "OAuth secrets"},
        {"auth", "oauth_authorizations", {"authorization_code", "code_challenge"}, "OAuth secrets"},
        {"auth", "oauth_client_states", {"code_verifier"}, "OAuth secrets"},
        {"auth", "custom_oauth_providers", {"client_secret"}, "OAuth secrets"},
        {"auth", "instances", {"raw_base_config"}, "the configuration of Auth"},
        {"pgsodium", "key", {"raw_key"}, "encryption keys"},
        {"pgsodium", "decrypted_key", {"raw_key", "decrypted_raw_key"}, "encryption keys"},
        {"pg_catalog", "pg_db_role_setting", {"setconfig"}, "stored settings, such as the JWT secret"},
        {"pg_catalog", "pg_file_settings", {"setting"}, "stored settings, such as the JWT secret"},
        {"pg_catalog", "pg_trigger", {"tgargs"}, "the keys in webhooks' headers"},
        {"information_schema", "triggers", {"action_statement"}, "the keys in webhooks' headers"},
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
