CREATE TABLE folders (
    id           TEXT PRIMARY KEY,
    name         TEXT NOT NULL,
    instructions TEXT NOT NULL
) STRICT;

CREATE TABLE chats (
    -- Its row in `title_search`.
    number     INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    title      TEXT NOT NULL,
    -- The last message of the branch that is shown.
    leaf_id    INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- JSON: its own instructions, and what is switched off in it.
    options    TEXT NOT NULL DEFAULT '{}',
    folder_id  TEXT REFERENCES folders ON DELETE SET NULL,
    pinned     INTEGER NOT NULL DEFAULT 0,
    archived   INTEGER NOT NULL DEFAULT 0,
    trashed    INTEGER NOT NULL DEFAULT 0,
    -- The one list that it is shown in.
    place      TEXT AS (CASE WHEN trashed THEN 'trash' WHEN archived THEN 'archive' WHEN pinned THEN 'pinned'
                        ELSE coalesce('folder ' || folder_id, 'recent') END)
) STRICT;
CREATE INDEX chats_by_place ON chats (place, updated_at, leaf_id);
CREATE INDEX chats_by_folder ON chats (folder_id) WHERE folder_id IS NOT NULL;

CREATE TABLE drafts (
    id        INTEGER PRIMARY KEY,
    -- NULL for the draft of a new chat.
    chat_id   TEXT REFERENCES chats (id) ON DELETE CASCADE,
    -- It was sent during a reply, and waits for its turn.
    is_queued INTEGER NOT NULL,
    -- JSON.
    data      TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_by_chat ON drafts (chat_id);

CREATE TABLE messages (
    -- Microseconds since 1970, so that row order is time order.
    id         INTEGER PRIMARY KEY,
    chat_id    TEXT NOT NULL REFERENCES chats (id) ON DELETE CASCADE,
    parent_id  INTEGER,
    -- The number of messages from the root to this one.
    depth      INTEGER NOT NULL,
    role       TEXT NOT NULL,
    status     TEXT NOT NULL,
    model      TEXT,
    usage      TEXT,
    created_at INTEGER NOT NULL,
    -- What an import knew it by, so that it never comes in twice.
    origin     TEXT
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id, parent_id);
CREATE INDEX running_messages ON messages (chat_id) WHERE status = 'running';

CREATE TABLE parts (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    -- JSON, whose `type` tells which kind of part it is.
    data       TEXT NOT NULL,
    PRIMARY KEY (message_id, position)
) STRICT;

-- They hold words as `words.rs` makes them, and no text. A message's row is its id.
-- With no index of its own, a prefix as common as `the` would read all of its matches before giving the newest.
CREATE VIRTUAL TABLE search USING fts5(words, content = '', contentless_delete = 1, tokenize = 'ascii', prefix = '2 3');
CREATE VIRTUAL TABLE title_search USING fts5(words, content = '', contentless_delete = 1, tokenize = 'ascii');

CREATE TABLE rules (
    -- JSON: a tool, or a server's read-only tools.
    subject     TEXT NOT NULL,
    -- NULL for a rule that holds in all chats.
    chat_id     TEXT REFERENCES chats (id) ON DELETE CASCADE,
    effect      TEXT NOT NULL,
    fingerprint TEXT
) STRICT;
CREATE UNIQUE INDEX rules_by_subject ON rules (subject, coalesce(chat_id, ''));
CREATE INDEX rules_by_chat ON rules (chat_id);

-- A script itself is a file. This is what the user has decided about it.
CREATE TABLE scripts (
    name     TEXT PRIMARY KEY,
    -- JSON: its accepted text, its permissions, and whether it is switched off or paused.
    standing TEXT NOT NULL,
    -- JSON: its own key-value store.
    store    TEXT NOT NULL DEFAULT '{}',
    -- JSON: what its last good run returned.
    previous TEXT NOT NULL DEFAULT 'null'
) STRICT;

CREATE TABLE script_log (
    id     INTEGER PRIMARY KEY,
    script TEXT NOT NULL REFERENCES scripts ON DELETE CASCADE,
    -- `version`, `run` or `result`.
    kind   TEXT NOT NULL,
    -- JSON.
    data   TEXT NOT NULL
) STRICT;
CREATE INDEX script_log_by_script ON script_log (script, kind);
CREATE INDEX script_log_by_kind ON script_log (kind);

CREATE TABLE handler_states (
    chat_id TEXT PRIMARY KEY REFERENCES chats (id) ON DELETE CASCADE,
    -- JSON: the values that the chat's handlers share.
    state   TEXT NOT NULL
) STRICT;
