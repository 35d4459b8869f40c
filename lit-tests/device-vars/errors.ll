; Wrong use is an error that names its cause, and having nothing to go by is a remark.
; RUN: rm -rf %t && split-file %s %t && cd %t && touch empty.ll
; DEFINE: %{fails} = not %opt -disable-output
; DEFINE: %{remarks} = %opt -disable-output -pass-remarks-missed=openmp-offload -pass-remarks-analysis=openmp-offload

; RUN: %{fails} -passes=offload-device-vars host.ll 2>&1 | FileCheck %s --check-prefix=NO-TASK
; NO-TASK: error: offload-plugin: offload-device-vars needs one of the options rdc, no-rdc, verify and host=FILE

; RUN: %{fails} -passes='offload-device-vars<host=host.ll>' host.ll 2>&1 | FileCheck %s --check-prefix=NO-MODE
; NO-MODE: error: {{.*}} host=FILE is for a device module; a host module needs rdc or no-rdc

; RUN: %{fails} -passes='offload-device-vars<host=absent.ll>' device.ll 2>&1 | FileCheck %s --check-prefix=ABSENT
; RUN: %{fails} -passes='offload-device-vars<rdc;host=absent.ll>' host.ll 2>&1 | FileCheck %s --check-prefix=ABSENT
; ABSENT: error: {{.*}} cannot use the host file 'absent.ll': No such file or directory

; RUN: %{fails} -passes='offload-device-vars<host=.>' device.ll 2>&1 | FileCheck %s --check-prefix=DIRECTORY
; DIRECTORY: error: {{.*}} cannot use the host file '.': Is a directory

; RUN: %{fails} -passes='offload-device-vars<host=source.c>' device.ll 2>&1 | FileCheck %s --check-prefix=NOT-IR
; NOT-IR: error: {{.*}} cannot use the host file 'source.c': not IR that LLVM {{[0-9]+}} can read (1:1: expected top-level entity)

; RUN: opt host.ll -o host.bc && head -c 100 host.bc > cut.bc
; RUN: %{fails} -passes='offload-device-vars<host=cut.bc>' device.ll 2>&1 | FileCheck %s --check-prefix=CUT
; CUT: error: {{.*}} cannot use the host file 'cut.bc': not IR that LLVM

; RUN: %{fails} -passes='offload-device-vars<host=empty.ll>' device.ll 2>&1 | FileCheck %s --check-prefix=EMPTY
; EMPTY: error: {{.*}} cannot use the host file 'empty.ll': it is empty

; RUN: %{fails} -passes='offload-device-vars<host=device.ll>' device.ll 2>&1 | FileCheck %s --check-prefix=DEVICE
; DEVICE: error: {{.*}} cannot use the host file 'device.ll': it holds device code for nvptx64-nvidia-cuda

; RUN: %{remarks} -passes='offload-device-vars<rdc>' device.ll 2>&1 | FileCheck %s --check-prefix=NO-HOST
; NO-HOST: remark: {{.*}} name the host IR with host=FILE

; RUN: %{remarks} -passes='offload-device-vars<verify>' host.ll 2>&1 | FileCheck %s --check-prefix=NONE
; RUN: %{remarks} -passes='offload-device-vars<host=host.ll>' device.ll 2>&1 | FileCheck %s --check-prefix=NONE
; NONE: remark: {{.*}} the host code registers no variables

; A companion can be checked without the host.
; RUN: %{fails} -passes='offload-device-vars<verify>' device.ll 2>&1 | FileCheck %s --check-prefix=COMPANION
; COMPANION: error: {{.*}} 'x.managed' is internal, but must be external to follow 'x'

;--- host.ll
target triple = "x86_64-unknown-linux-gnu"
@x = global i32 0

;--- device.ll
target triple = "nvptx64-nvidia-cuda"
@x = addrspace(1) externally_initialized global ptr null
@x.managed = internal addrspace(1) externally_initialized global i32 0

;--- source.c
int main(void) {}
