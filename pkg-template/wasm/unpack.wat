;; Turns an inlined module's text into its bytes, in place. wasm.ts describes the text. This loop is not in
;; JavaScript because there it would run before being optimised.
(module
  ;; The byte for each of 384 codes, and then the text.
  (import "inlined" "memory" (memory 1))
  (func (export "unpack") (param $length i32) (local $from i32) (local $to i32) (local $code i32)
    (loop $each
      (local.set $code (i32.load8_u offset=384 (local.get $from)))
      (local.set $from (i32.add (local.get $from) (i32.const 1)))
      (if (i32.ge_u (local.get $code) (i32.const 125))
        (then
          (local.set $code
            (i32.add
              (i32.shl (i32.sub (local.get $code) (i32.const 124)) (i32.const 7))
              (i32.load8_u offset=384 (local.get $from))))
          (local.set $from (i32.add (local.get $from) (i32.const 1)))))
      (i32.store8 offset=384 (local.get $to) (i32.load8_u (local.get $code)))
      (br_if $each (i32.lt_u (local.tee $to (i32.add (local.get $to) (i32.const 1))) (local.get $length))))))
