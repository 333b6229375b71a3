//! A second wall for a sealed child. Its code has no use for files or the network, and this holds if it has a bug.

use std::error::Error;

/// Call it before starting any thread: each inherits what its parent has left.
pub fn drop_rights() -> Result<(), Box<dyn Error>> {
    #[cfg(target_os = "linux")]
    {
        use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, Scope};
        // A ruleset with no rules allows nothing. An older kernel enforces the part that it knows.
        let rules = Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V6))?
            .handle_access(AccessNet::from_all(ABI::V6))?;
        rules.scope(Scope::from_all(ABI::V6))?.create()?.restrict_self()?;
    }
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, setrlimit};
        // With no new descriptor there is no file, and no socket of the kinds that Landlock doesn't cover.
        for resource in [Resource::Nofile, Resource::Core] {
            setrlimit(resource, Rlimit { current: Some(0), maximum: Some(0) })?;
        }
    }
    Ok(())
}
