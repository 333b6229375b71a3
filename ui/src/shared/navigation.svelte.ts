export type SettingsPage = 'model' | 'keys' | 'services' | 'servers' | 'permissions' | 'general';

class Navigation {
  /** The open page of Settings, or none while the chats are on show. */
  settingsPage = $state<SettingsPage | null>(null);

  openSettings(page: SettingsPage = 'model'): void {
    this.settingsPage = page;
  }

  closeSettings(): void {
    this.settingsPage = null;
  }
}

export const navigation = new Navigation();
