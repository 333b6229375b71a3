//! What must be true of each change's source, its target and the disks.

use std::path::{Path, PathBuf};

use cap_fs_ext::MetadataExt;
use cap_std::ambient_authority;
use cap_std::fs::{Dir, Permissions};
use errand_agent::PlanAction;
use errand_platform::files::free_space;
use errand_platform::text::decimal_size;
use errand_problem::{Code, Problem, Result};

use super::{Content, Intent, Plan, Row};
use crate::folders::spelling::plain;
use crate::folders::view::{Kind, Weight};
use crate::tools::files::rewrite::Rewrite;

const MAX_NAME_BYTES: usize = 255;
/// People name these with no path, which means a folder in the workspace.
const HOME_FOLDERS: [&str; 6] =
    ["Desktop", "Documents", "Downloads", "Music", "Pictures", "Videos"];

impl Plan<'_> {
    /// The row for what an intent acts on, which must be there.
    pub(super) fn source(&mut self, index: usize, intent: &Intent) -> Result<Row> {
        let (path, kind) = self.look_up(&intent.path)?;
        let spelling = |path: &Path| plain(&path.to_string_lossy());
        let is_meant =
            cfg!(any(windows, target_os = "macos")) || spelling(&path) == spelling(&intent.path);
        let Some(kind) = kind.filter(|_| is_meant) else {
            return Err(self.missing(&intent.path, kind.map(|_| &*path)));
        };
        let (path, is_folder) = (self.resolver.allowed(path)?, kind == Kind::Folder);
        if is_folder {
            self.resolver.check_contents(&path, intent.vacates())?;
        }
        let is_renamed = intent.action == PlanAction::Move
            && intent.to.as_ref().is_some_and(|to| self.disk_of(to) == self.disk_of(&path));
        let found = self.view.get(&path).and_then(|node| match node {
            Some(node) if is_folder && is_renamed => Ok((node.origin.clone(), None)),
            Some(node) => Ok((node.origin.clone(), Some(node.weight()?))),
            None => Err(std::io::ErrorKind::NotFound.into()),
        });
        let (origin, weight) = found.map_err(|error| self.unreadable(&path, &error))?;
        self.as_approved(
            index,
            Row { intent: Intent { path, ..intent.clone() }, is_folder, origin, weight },
        )
    }

    /// Where a move or a copy ends, which must be free. None if the file is there already.
    pub(super) fn target(&mut self, row: &Row) -> Result<Option<PathBuf>> {
        let Intent { action, path, to, may_enter, .. } = &row.intent;
        let mut asked = to.clone().ok_or_else(|| Problem::internal("a move has no target"))?;
        let (mut found, mut kind) = self.look_up(&asked)?;
        if *may_enter && kind == Some(Kind::Folder) && found != *path {
            asked.push(path.file_name().unwrap_or_default());
            (found, kind) = self.look_up(&asked)?;
        }
        let to =
            self.resolver.allowed(found.with_file_name(asked.file_name().unwrap_or_default()))?;
        let is_itself = found == *path && *action == PlanAction::Move;
        if is_itself && to == *path {
            return Ok(None);
        } else if kind.is_some() && !is_itself {
            let how = if found == to { "" } else { ", in another letter case or spelling" };
            return Err(Problem::invalid(
                format!(
                    "{} can't go to {}: that name is taken{how}, by a file that is there or by another operation.",
                    self.resolver.name(path),
                    self.resolver.name(&to)
                ),
                "Nothing is ever overwritten, so choose another name.",
            ));
        }
        if to.iter().any(|name| name.len() > MAX_NAME_BYTES) {
            let message = format!(
                "A name in {} is longer than {MAX_NAME_BYTES} bytes.",
                self.resolver.name(&to)
            );
            return Err(Problem::invalid(message, "Shorten it."));
        }
        self.refuse_into_itself(row, &to).map(|()| Some(to))
    }

    pub(super) fn refuse_into_itself(&self, row: &Row, to: &Path) -> Result<()> {
        if !to.starts_with(&row.intent.path) {
            return Ok(());
        }
        let name = self.resolver.name(&row.intent.path);
        Err(Problem::invalid(format!("{name} can't go into itself."), "Choose a place outside it."))
    }

    /// The row and the step for a file that is written.
    pub(super) fn written(
        &mut self,
        index: usize,
        intent: &Intent,
        content: &Content,
    ) -> Result<(Row, Rewrite)> {
        let (path, kind) = self.look_up(&intent.path)?;
        let path = self.resolver.allowed(path)?;
        if kind != content.before.as_ref().map(|_| Kind::File) {
            let message = format!("{} is not as the change found it.", self.resolver.name(&path));
            return Err(Problem::new(
                Code::Busy,
                message,
                "Look at it again, then repeat the change.",
            ));
        }
        let mut look = || {
            let origin = self.view.get(&path)?.and_then(|node| node.origin.clone());
            Ok((
                origin.as_deref().map(Path::metadata).transpose()?,
                origin,
                content.file.metadata()?,
            ))
        };
        let (old, origin, new) = look().map_err(|error| self.unreadable(&path, &error))?;
        let before = content.before.clone().zip(old);
        let before = before.map(|(hash, old)| {
            (hash, Permissions::from_std(old.permissions()), old.modified().ok())
        });
        let rewrite = Rewrite::new(path.clone(), before, Some(content.after.clone()))
            .ending_at(new.modified().ok());
        let weight = Some(Weight { files: 1, bytes: new.len() });
        let row = self.as_approved(
            index,
            Row { intent: Intent { path, ..intent.clone() }, is_folder: false, origin, weight },
        )?;
        self.reserve_space(&row, &rewrite.path);
        Ok((row, rewrite))
    }

    /// With a row left out, a later one could meet another file of the same name, or a folder with more in it.
    fn as_approved(&self, index: usize, row: Row) -> Result<Row> {
        let is_same = |approved: &Row| {
            approved.origin == row.origin
                && (row.intent.action != PlanAction::Delete || approved.weight == row.weight)
        };
        match self.approved.get(index).is_none_or(is_same) {
            true => Ok(row),
            false => Err(Problem::invalid("It would not do what was approved.", "Leave it out.")),
        }
    }

    pub(super) fn reserve_space(&mut self, row: &Row, to: &Path) {
        let disk = self.disk_of(to);
        if row.intent.action != PlanAction::Move || disk != self.disk_of(&row.intent.path) {
            let (_, bytes) = self.incoming.entry(disk).or_insert_with(|| (to.to_owned(), 0));
            *bytes += row.weight.unwrap_or_default().bytes;
        }
    }

    pub(in crate::tools::files) fn check_space(&self) -> Result<()> {
        for (path, needed) in self.incoming.values() {
            let free = free_space(path)?;
            if *needed > free {
                let folder = path.parent().unwrap_or(path).display();
                return Err(Problem::new(
                    Code::Storage,
                    format!(
                        "Nothing was changed: this needs {} on the disk of {folder}, and {} is free.",
                        decimal_size(*needed),
                        decimal_size(free)
                    ),
                    "Free some space there, or do less at once.",
                ));
            }
        }
        Ok(())
    }

    /// The disk that an entry is or would be on.
    pub(super) fn disk_of(&mut self, path: &Path) -> u64 {
        let folder = path.parent().unwrap_or(path);
        if let Some(disk) = self.disks.get(folder) {
            return *disk;
        }
        let disk = disk_of_folder(folder);
        self.disks.insert(folder.to_owned(), disk);
        disk
    }

    pub(super) fn missing(&self, path: &Path, alike: Option<&Path>) -> Problem {
        let name = self.resolver.name(path);
        // `Downloads/a.pdf` may stand for a file in the granted folder Downloads.
        let granted =
            self.resolver.roots.iter().skip(1).filter_map(|root| Some(root.parent()?.join(&name)));
        let meant = alike
            .map(Path::to_owned)
            .into_iter()
            .chain(granted.filter(|own| own != path && own.exists()));
        let fix = match meant.filter_map(|own| self.resolver.allowed(own).ok()).next() {
            Some(meant) => format!(
                "Call again with the path {:?}, if that is meant.",
                self.resolver.name(&meant)
            ),
            None if let Some(own) =
                HOME_FOLDERS.iter().find(|own| own.eq_ignore_ascii_case(&name)) =>
            {
                format!("For the one in the home folder, write ~/{own}.")
            }
            None => "Call list_files, and copy the names exactly.".to_owned(),
        };
        Problem::new(
            Code::NotFound,
            format!("{name} does not exist, or an earlier operation takes it away."),
            fix,
        )
    }
}

pub(super) fn disk_of_folder(folder: &Path) -> u64 {
    let open = |folder| Dir::open_ambient_dir(folder, ambient_authority())?.dir_metadata();
    folder.ancestors().find_map(|folder| open(folder).ok()).map_or(0, |metadata| metadata.dev())
}
