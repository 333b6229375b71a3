/** Folders are named by their path from the workspace, which leaves the workspace itself without a name. */
export function folderName(name: string): string {
  return name === '' || name === '.' ? 'Workspace' : name;
}
