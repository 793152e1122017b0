import { Universe } from 'parvi/universe';
import { expectTypeOf, test } from 'vitest';

// Each has a field of its own, so that no two are of one shape.
declare function component<Field extends string>(field: Field): new (value: number) => Record<Field, number>;

class C0 extends component('c0') {}
class C1 extends component('c1') {}
class C2 extends component('c2') {}
class C3 extends component('c3') {}
class C4 extends component('c4') {}
class C5 extends component('c5') {}
class C6 extends component('c6') {}
class C7 extends component('c7') {}
class C8 extends component('c8') {}
class C9 extends component('c9') {}
class C10 extends component('c10') {}
class C11 extends component('c11') {}
class C12 extends component('c12') {}
class C13 extends component('c13') {}
class C14 extends component('c14') {}
class C15 extends component('c15') {}
class C16 extends component('c16') {}
class C17 extends component('c17') {}
class C18 extends component('c18') {}
class C19 extends component('c19') {}
class C20 extends component('c20') {}
class C21 extends component('c21') {}
class C22 extends component('c22') {}
class C23 extends component('c23') {}
class C24 extends component('c24') {}
class C25 extends component('c25') {}
class C26 extends component('c26') {}
class C27 extends component('c27') {}
class C28 extends component('c28') {}
class C29 extends component('c29') {}
class C30 extends component('c30') {}
class C31 extends component('c31') {}
class C32 extends component('c32') {}
class C33 extends component('c33') {}
class C34 extends component('c34') {}
class C35 extends component('c35') {}
class C36 extends component('c36') {}
class C37 extends component('c37') {}
class C38 extends component('c38') {}
class C39 extends component('c39') {}
class C40 extends component('c40') {}
class C41 extends component('c41') {}
class C42 extends component('c42') {}
class C43 extends component('c43') {}
class C44 extends component('c44') {}
class C45 extends component('c45') {}
class C46 extends component('c46') {}
class C47 extends component('c47') {}
class C48 extends component('c48') {}
class C49 extends component('c49') {}

const universe = new Universe();

test('an entity is built from 50 components', () => {
  // prettier-ignore
  const entity = universe.entity.create()
    .with(C0, 0).with(C1, 1).with(C2, 2).with(C3, 3).with(C4, 4)
    .with(C5, 5).with(C6, 6).with(C7, 7).with(C8, 8).with(C9, 9)
    .with(C10, 10).with(C11, 11).with(C12, 12).with(C13, 13).with(C14, 14)
    .with(C15, 15).with(C16, 16).with(C17, 17).with(C18, 18).with(C19, 19)
    .with(C20, 20).with(C21, 21).with(C22, 22).with(C23, 23).with(C24, 24)
    .with(C25, 25).with(C26, 26).with(C27, 27).with(C28, 28).with(C29, 29)
    .with(C30, 30).with(C31, 31).with(C32, 32).with(C33, 33).with(C34, 34)
    .with(C35, 35).with(C36, 36).with(C37, 37).with(C38, 38).with(C39, 39)
    .with(C40, 40).with(C41, 41).with(C42, 42).with(C43, 43).with(C44, 44)
    .with(C45, 45).with(C46, 46).with(C47, 47).with(C48, 48).with(C49, 49)
    .build();
  expectTypeOf(entity.get(C0)).toEqualTypeOf<C0>();
  expectTypeOf(entity.get(C25)).toEqualTypeOf<C25>();
  expectTypeOf(entity.get(C49)).toEqualTypeOf<C49>();
  expectTypeOf(universe.entity.remove(entity, C25).get(C25)).toEqualTypeOf<C25 | undefined>();
});

test('20 nested checks add up, on a query of 30 components with 10 alternatives', () => {
  const [entity] = universe.entity.query({
    all: [C20, C21, C22, C23, C24, C25, C26, C27, C28, C29, C30, C31, C32, C33, C34],
    any: [C35, C36, C37, C38, C39, C40, C41, C42, C43, C44],
    none: [C45, C46, C47, C48, C49],
  });
  if (entity.has(C0)) {
    if (entity.has(C1)) {
      if (entity.has(C2)) {
        if (entity.has(C3)) {
          if (entity.has(C4)) {
            if (entity.has(C5)) {
              if (entity.has(C6)) {
                if (entity.has(C7)) {
                  if (entity.has(C8)) {
                    if (entity.has(C9)) {
                      if (entity.has(C10)) {
                        if (entity.has(C11)) {
                          if (entity.has(C12)) {
                            if (entity.has(C13)) {
                              if (entity.has(C14)) {
                                if (entity.has(C15)) {
                                  if (entity.has(C16)) {
                                    if (entity.has(C17)) {
                                      if (entity.has(C18)) {
                                        if (entity.has(C19)) {
                                          expectTypeOf(entity.get(C0)).toEqualTypeOf<C0>();
                                          expectTypeOf(entity.get(C19)).toEqualTypeOf<C19>();
                                          expectTypeOf(entity.get(C34)).toEqualTypeOf<C34>();
                                          expectTypeOf(entity.get(C35)).toEqualTypeOf<C35 | undefined>();
                                        }
                                      }
                                    }
                                  }
                                }
                              }
                            }
                          }
                        }
                      }
                      expectTypeOf(entity.get(C9)).toEqualTypeOf<C9>();
                      expectTypeOf(entity.get(C10)).toEqualTypeOf<C10 | undefined>();
                    }
                  }
                }
              }
            }
          }
        }
      }
    }
  }
});

test('20 checks in a row leave the type as it was', () => {
  const [entity] = universe.entity.query((qb) => qb.all(C20).any(C0, C1, C2));
  if (!entity.has(C21)) return;
  if (entity.has(C0)) entity.get(C0).c0++;
  if (entity.has(C1)) entity.get(C1).c1++;
  if (entity.has(C2)) entity.get(C2).c2++;
  if (entity.has(C3)) entity.get(C3).c3++;
  if (entity.has(C4)) entity.get(C4).c4++;
  if (entity.has(C5)) entity.get(C5).c5++;
  if (entity.has(C6)) entity.get(C6).c6++;
  if (entity.has(C7)) entity.get(C7).c7++;
  if (entity.has(C8)) entity.get(C8).c8++;
  if (entity.has(C9)) entity.get(C9).c9++;
  if (entity.has(C10)) entity.get(C10).c10++;
  if (entity.has(C11)) entity.get(C11).c11++;
  if (entity.has(C12)) entity.get(C12).c12++;
  if (entity.has(C13)) entity.get(C13).c13++;
  if (entity.has(C14)) entity.get(C14).c14++;
  if (entity.has(C15)) entity.get(C15).c15++;
  if (entity.has(C16)) entity.get(C16).c16++;
  if (entity.has(C17)) entity.get(C17).c17++;
  if (entity.has(C18)) entity.get(C18).c18++;
  if (entity.has(C19)) entity.get(C19).c19++;
  expectTypeOf(entity.get(C21)).toEqualTypeOf<C21>();
  expectTypeOf(entity.get(C19)).toEqualTypeOf<C19 | undefined>();
});
