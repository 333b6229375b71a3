//! Confinement. A path is resolved and checked, and then used only through a handle on its granted
//! folder, so that not even a symlink swapped in afterwards leads out of it.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::{Dir, Permissions};
use cap_tempfile::TempFile;
use errand_platform::text::{self, Format};
use errand_problem::{Code, Problem, Result};
use serde::{Deserialize, Serialize};

pub(super) const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Folders {
    /// Where relative paths start. It is made when first needed.
    pub workspace: PathBuf,
    pub granted: Vec<PathBuf>,
    /// Errand's own files and folders, which are out of reach even inside a granted one.
    pub protected: Vec<PathBuf>,
    /// The one folder that may lie inside a protected one: the home's `workspace/`.
    pub exempt: PathBuf,
}

/// A path inside a granted folder. Nothing need exist there.
pub(crate) struct Place {
    pub(super) root: Dir,
    /// From `root`.
    pub(super) relative: PathBuf,
    pub(super) full: PathBuf,
    /// As results show it.
    pub(super) name: String,
    pub(super) is_link: bool,
}

impl Folders {
    /// `filename` in the folder `path`, either of which may be empty.
    pub(super) fn locate(&self, path: &str, filename: &str) -> Result<Place> {
        let asked = self.join(path, filename)?;
        let workspace = self.open_workspace()?;
        let full = resolve(&asked)?;
        self.refuse_protected(&full)?;
        let mut roots = std::iter::once(workspace.clone())
            .chain(self.granted.iter().filter_map(|folder| dunce::canonicalize(folder).ok()));
        let root = roots.find(|root| full.starts_with(root)).ok_or_else(|| {
            let fix =
                format!("Use a path in {}, or grant that folder in Settings (`granted_folders` in settings.toml).", workspace.display());
            Problem::new(
                Code::NotGranted,
                format!("{} is outside the folders that Errand may use.", full.display()),
                fix,
            )
        })?;
        let mut place = Place::new(&root, full)?;
        place.is_link = asked.is_symlink();
        if let Ok(inside) = place.full.strip_prefix(&workspace) {
            place.name = if inside.as_os_str().is_empty() {
                "the workspace".to_owned()
            } else {
                inside.display().to_string()
            };
        }
        Ok(place)
    }

    /// The folder that would have to be granted for a file tool's arguments: the nearest that exists.
    pub fn folder_to_grant(&self, path: &str, filename: &str) -> Result<PathBuf> {
        let full = resolve(&self.join(path, filename)?)?;
        self.grantable(full.ancestors().find(|folder| folder.is_dir()).unwrap_or(&full))
    }

    /// A folder's true path, if it exists and may be granted.
    pub fn grantable(&self, folder: &Path) -> Result<PathBuf> {
        let full = resolve(folder)?;
        self.refuse_protected(&full)?;
        if full.parent().is_none() {
            return Err(Problem::invalid(
                "A whole disk can't be granted.",
                "Choose a folder on it.",
            ));
        }
        if full.is_dir() {
            Ok(full)
        } else {
            Err(Problem::new(
                Code::NotFound,
                format!("{} is not a folder.", folder.display()),
                "Choose one that exists.",
            ))
        }
    }

    /// The true path of a file that the tools may reach now.
    pub fn reachable(&self, path: &str) -> Result<PathBuf> {
        self.locate(path, "").map(|place| place.full)
    }

    /// Tells of a true path whether it is one of Errand's own.
    pub(super) fn protection(&self) -> impl Fn(&Path) -> bool + use<> {
        let real = |path: &PathBuf| resolve(path).unwrap_or_else(|_| path.clone());
        let (protected, exempt): (Vec<PathBuf>, _) =
            (self.protected.iter().map(real).collect(), real(&self.exempt));
        move |path| {
            protected.iter().any(|own| {
                path.starts_with(own)
                    && !(path.starts_with(&exempt) && exempt.starts_with(own) && exempt != *own)
            })
        }
    }

    fn refuse_protected(&self, full: &Path) -> Result<()> {
        if self.protection()(full) {
            return Err(Problem::invalid(
                format!("{} belongs to Errand itself, and tools can't reach it.", full.display()),
                "Use the workspace or another folder.",
            ));
        }
        Ok(())
    }

    fn join(&self, path: &str, filename: &str) -> Result<PathBuf> {
        if path.contains('\0') || filename.contains('\0') {
            return Err(Problem::invalid("The path holds a NUL character.", "Leave it out."));
        }
        let folder = match (Path::new(path).strip_prefix("~"), std::env::home_dir()) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.workspace.join(path),
        };
        Ok(if filename.is_empty() { folder } else { folder.join(filename) })
    }

    fn open_workspace(&self) -> Result<PathBuf> {
        self.refuse_protected(&resolve(&self.workspace)?)?;
        std::fs::create_dir_all(&self.workspace)
            .and_then(|()| dunce::canonicalize(&self.workspace))
            .map_err(|error| {
                Problem::io(format_args!("open the workspace {}", self.workspace.display()), &error)
            })
    }
}

/// The true path, with links followed as far as it exists.
pub(super) fn resolve(path: &Path) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::Prefix(_) => real.push(component),
            Component::RootDir | Component::Normal(_) => {
                real.push(component);
                if real.symlink_metadata().is_ok() {
                    real = dunce::canonicalize(&real).map_err(|error| {
                        Problem::io(format_args!("follow {}", real.display()), &error)
                    })?;
                }
            }
        }
    }
    Ok(real)
}

impl Place {
    pub(super) fn new(root: &Path, full: PathBuf) -> Result<Self> {
        let relative = Path::new(".").join(full.strip_prefix(root).map_err(Problem::internal)?);
        let root = Dir::open_ambient_dir(root, ambient_authority())
            .map_err(|error| Problem::io(format_args!("open {}", root.display()), &error))?;
        Ok(Self {
            root,
            relative: relative.components().collect(),
            name: full.display().to_string(),
            full,
            is_link: false,
        })
    }

    pub(super) fn is_file(&self) -> bool {
        self.root.is_file(&self.relative)
    }

    /// The file's bytes and permissions, or none if there is nothing there.
    pub(super) fn load(&self) -> Result<Option<(Vec<u8>, Permissions)>> {
        let metadata = match self.root.metadata(&self.relative) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == ErrorKind::NotADirectory => {
                return Err(self.file_as_folder());
            }
            Err(error) => return Err(self.failure("read", &error)),
        };
        // Opening a pipe or a device could wait for ever.
        if !metadata.is_file() {
            let kind = if metadata.is_dir() { "a folder" } else { "a device, pipe or socket" };
            return Err(Problem::invalid(
                format!("{} is {kind}, not a file.", self.name),
                "Name a file.",
            ));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(Problem::invalid(
                format!("{} is larger than the limit of {} MiB.", self.name, MAX_FILE_BYTES >> 20),
                "Use another program for it.",
            ));
        }
        let mut bytes = Vec::new();
        self.root
            .open(&self.relative)
            .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
            .map_err(|error| self.failure("read", &error))?;
        Ok(Some((bytes, metadata.permissions())))
    }

    pub(super) fn decode(&self, bytes: &[u8]) -> Result<(String, Format)> {
        text::decode(bytes).ok_or_else(|| {
            Problem::invalid(
                format!("{} is a binary file, not text.", self.name),
                "Only UTF-8, UTF-16 and Windows-1252 text can be read or edited.",
            )
        })
    }

    /// Writes the file whole or not at all. Unless `replace`, a file that has appeared there is kept.
    pub(super) fn store(
        &self,
        bytes: &[u8],
        permissions: Option<Permissions>,
        replace: bool,
    ) -> Result<()> {
        // Undo could not read it again.
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Problem::invalid(
                format!("{} would pass the limit of {} MiB.", self.name, MAX_FILE_BYTES >> 20),
                "Write less.",
            ));
        }
        let name = format!(".errand-{:x}.tmp", fastrand::u64(..));
        let draft = self.relative.with_file_name(&name);
        let write = || -> io::Result<()> {
            let folder = Path::new(".").join(self.relative.parent().unwrap_or(Path::new("")));
            self.root.create_dir_all(&folder)?;
            let folder = self.root.open_dir(folder)?;
            // On Linux it has no name until it is whole, so a kill leaves no torso behind.
            let mut file = TempFile::new(&folder)?;
            permissions
                .map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
            file.write_all(bytes)?;
            file.as_file().sync_all()?;
            file.replace(&name)?;
            match (!replace).then(|| self.root.hard_link(&draft, &self.root, &self.relative)) {
                Some(Ok(())) => self.root.remove_file(&draft),
                Some(Err(error)) if error.kind() == ErrorKind::AlreadyExists => Err(error),
                // Some file systems have no hard links.
                Some(Err(_)) | None => self.root.rename(&draft, &self.root, &self.relative),
            }
        };
        write().map_err(|error| {
            // The first error is the one to report, and there may be no draft to remove.
            self.root.remove_file(&draft).ok();
            self.failure("write", &error)
        })
    }

    pub(super) fn remove(&self) -> Result<()> {
        self.root.remove_file(&self.relative).map_err(|error| self.failure("delete", &error))
    }

    fn file_as_folder(&self) -> Problem {
        Problem::invalid(
            format!("Part of the path {} is a file, not a folder.", self.name),
            "Put only folders in `path`.",
        )
    }

    pub(super) fn failure(&self, verb: &str, error: &io::Error) -> Problem {
        Problem::io(format_args!("{verb} {}", self.name), error)
    }
}
