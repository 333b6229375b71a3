import './uncaught';
import './first-status';
import './shift-tab';
import './styles/tokens.css';
import './styles/base.css';
import './styles/popups.css';
import './styles/cards.css';
import './styles/code.css';
import { mount } from 'svelte';
import App from './App.svelte';

mount(App, { target: document.body });
