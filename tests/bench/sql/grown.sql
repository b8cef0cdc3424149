-- Gives the fixture :size times its notes, documents and comments.
insert into public.notes (owner_id, body, is_public)
    select owner_id, body, is_public from public.notes, generate_series(2, :size);
insert into public.documents (team_id, title) select team_id, title from public.documents, generate_series(2, :size);
insert into public.comments (document_id, author_id, body)
    select document_id, author_id, body from public.comments, generate_series(2, :size);
vacuum analyze;
