-- What a user has made of a new project. Each secret holds the word "hunter2".
insert into auth.users (id, email, encrypted_password)
values ('00000000-0000-0000-0000-000000000001', 'user@example.com', 'hash-hunter2');
insert into auth.refresh_tokens (token) values ('token-hunter2');
select vault.create_secret('key-hunter2', 'service_key');
insert into storage.buckets (id, name) values ('avatars', 'avatars');

create table orders (id bigint primary key, buyer_id uuid not null references auth.users);
alter table orders enable row level security;
create policy own on orders to authenticated using (buyer_id = (select auth.uid()));
create trigger announce after insert or update or delete on orders for each row
    execute function supabase_functions.http_request('http://127.0.0.1:1/orders', 'POST', '{}', '{}', '1000');

create schema private;
create view private.logins as select email, encrypted_password from auth.users;
create function private.service_key() returns text language sql stable security definer set search_path = ''
    as $$ select decrypted_secret from vault.decrypted_secrets where name = 'service_key' $$;
