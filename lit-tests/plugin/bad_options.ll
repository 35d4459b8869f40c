; A bad option gives one line that names the cause, and a failing exit rather than a crash.
; DEFINE: %{fails} = not %opt -disable-output %s
; DEFINE: %{says} = FileCheck %s --match-full-lines --implicit-check-not='{{.}}' --check-prefix

; RUN: %{fails} -passes='openmp-offload<no-resue>' 2>&1 | %{says}=UNKNOWN
; UNKNOWN: error: {{.*}}unknown option 'no-resue': did you mean 'no-reuse'?
; RUN: %{fails} -passes='offload-globalization<shared-limit=lots>' 2>&1 | %{says}=VALUE
; VALUE: error: {{.*}}invalid value 'lots' for option 'shared-limit'{{.*}}
; RUN: %{fails} -passes='openmp-offload<stack-limit=-1>' 2>&1 | %{says}=NEGATIVE
; NEGATIVE: error: {{.*}}'stack-limit'{{.*}}negative
; RUN: %{fails} -passes='openmp-offload<shared-limit=99999999999999999999>' 2>&1 | %{says}=LARGE
; LARGE: error: {{.*}}'shared-limit'{{.*}}too large
; RUN: %{fails} -passes='openmp-offload<shared-limit>' 2>&1 | %{says}=MISSING
; MISSING: error: {{.*}}'shared-limit' needs a value{{.*}}
; RUN: %{fails} -passes='openmp-offload<no-reuse=1>' 2>&1 | %{says}=EXTRA
; EXTRA: error: {{.*}}'no-reuse' takes no value
; RUN: env OFFLOAD_PLUGIN_OPTIONS=bogus %{fails} -passes='default<O2>' 2>&1 | %{says}=ENVIRONMENT
; ENVIRONMENT: error: {{.*}}OFFLOAD_PLUGIN_OPTIONS: unknown option 'bogus'{{.*}}

; RUN: %opt -disable-output %s -passes='openmp-offload<shared-limit=32K;no-reuse>' 2>&1 | count 0
