//! The providers that Errand knows by name.

use errand_llm::Dialect;

use crate::keys::{self, Key};

pub(super) struct Preset {
    pub(super) id: &'static str,
    pub(super) name: &'static str,
    pub(super) base: &'static str,
    pub(super) base_variable: Option<&'static str>,
    pub(super) key: Key,
    pub(super) dialect: Dialect,
    /// Tried in order when no model is chosen.
    pub(super) preferred: &'static [&'static str],
}

/// Where llama.cpp listened before its default port changed.
pub(super) const OLD_LLAMA_CPP_BASE: &str = "http://localhost:8080/v1";

const fn local(
    id: &'static str,
    name: &'static str,
    base: &'static str,
    key: &'static str,
    dialect: Dialect,
) -> Preset {
    Preset {
        id,
        name,
        base,
        base_variable: None,
        key: Key::new(key, id, name, ""),
        dialect,
        preferred: &[],
    }
}

/// With none chosen, the first that is set up is used.
pub(super) static PRESETS: [Preset; 7] = [
    Preset {
        id: "nvidia",
        name: "NVIDIA NIM",
        base: "https://integrate.api.nvidia.com/v1",
        base_variable: Some("NVIDIA_API_BASE"),
        key: keys::NVIDIA,
        dialect: Dialect::ChatTemplate,
        preferred: &[
            "nvidia/nemotron-3-ultra-550b-a55b",
            "minimaxai/minimax-m3.1-flash",
            "nvidia/nemotron-3.5-lightning-30b-a3b",
            "nvidia/nemotron-3.5-super-vl-120b-a12b",
            "meta/muse-glimmer-30b",
        ],
    },
    local(
        "nim",
        "Self-hosted NIM",
        "http://localhost:8000/v1",
        "NIM_API_KEY",
        Dialect::ChatTemplate,
    ),
    Preset {
        id: "openai",
        name: "OpenAI",
        base: "https://api.openai.com/v1",
        base_variable: Some("OPENAI_BASE_URL"),
        key: keys::OPENAI,
        dialect: Dialect::OpenAi,
        preferred: &["gpt-6-luna", "gpt-5.4-mini", "gpt-4.1-mini"],
    },
    Preset {
        id: "openrouter",
        name: "OpenRouter",
        base: "https://openrouter.ai/api/v1",
        base_variable: None,
        key: keys::OPENROUTER,
        dialect: Dialect::OpenRouter,
        preferred: &["openrouter/auto"],
    },
    local("ollama", "Ollama", "http://localhost:11434/v1", "OLLAMA_API_KEY", Dialect::Ollama),
    local(
        "llamacpp",
        "llama.cpp",
        "http://localhost:9931/v1",
        "LLAMA_API_KEY",
        Dialect::ChatTemplate,
    ),
    local("vllm", "vLLM", "http://localhost:8000/v1", "VLLM_API_KEY", Dialect::ChatTemplate),
];
