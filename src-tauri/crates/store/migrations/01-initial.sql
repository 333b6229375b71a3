CREATE TABLE chats (
    id         TEXT PRIMARY KEY,
    title      TEXT NOT NULL,
    -- The last message of the branch that is shown.
    leaf_id    INTEGER,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    -- JSON: its own instructions, and what is switched off in it.
    options    TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX chats_by_time ON chats (updated_at, leaf_id);

CREATE TABLE messages (
    -- Microseconds since 1970, so that row order is time order.
    id         INTEGER PRIMARY KEY,
    chat_id    TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    parent_id  INTEGER,
    -- The number of messages from the root to this one.
    depth      INTEGER NOT NULL,
    role       TEXT NOT NULL,
    status     TEXT NOT NULL,
    model      TEXT,
    usage      TEXT,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX messages_by_chat ON messages (chat_id, parent_id);
CREATE INDEX running_messages ON messages (chat_id) WHERE status = 'running';

CREATE TABLE parts (
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    -- JSON, whose `type` is text, reasoning, tool_call, attachment or error.
    data       TEXT NOT NULL,
    PRIMARY KEY (message_id, position)
) STRICT;

CREATE TABLE rules (
    -- JSON: a tool, or a server's read-only tools.
    subject     TEXT NOT NULL,
    -- NULL for a rule that holds in all chats.
    chat_id     TEXT REFERENCES chats ON DELETE CASCADE,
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
    chat_id TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
    -- JSON: the values that the chat's handlers share.
    state   TEXT NOT NULL
) STRICT;
