locals {
  sum    = -1.5e3 + 2 * (3 % 2) / 4 >= 0 && !false ? "é\u00e9\n" : null # comment
  groups = { for k, v in { a = 1, "b" : 2 } : k => v... if v != 0 } /* comment */
  splat  = [[{ a = [1] }].*.a[0], [{ a = 1 }][*].a, [1].0]
  call   = provider::time::f(var.a[0], [2]...)
  text   = <<-END
    %{ for x in [1, 2] ~}
      ${x} $${y} %{ if x == 1 }a%{ else }b%{~ endif }
    %{ endfor }
  END
}
