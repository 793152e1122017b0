'use client';
import { createElement, useEffect } from 'react';
import { List } from '../src/list.js';
import { runOnPage } from '../src/page.js';

export default function Page() {
  useEffect(() => runOnPage({ text: document.querySelector('p')?.textContent }), []);
  return createElement(List);
}
